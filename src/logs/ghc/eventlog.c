/*
 * The GC events of GHC's binary eventlog. Every capability logs a collection's start and end, but
 * only the one that leads it logs the heap's size afterwards, so that event stands for the whole.
 */
#include <stdlib.h>

#include "logs/ghc/eventlog_stream.h"
#include "logs/log.h"

/* Each capability's events come in blocks of their own. This many intervals wait to be sorted. */
#define MOST_WAITING (1 << 18)
#define CAPSET_SIZE 4

enum ghc_event {
	GC_START = 9,
	GC_END = 10,
	BLOCK_MARKER = 18,
	RTS_IDENTIFIER = 29,
	OSPROCESS_PID = 32,
	HEAP_ALLOCATED = 49,
	HEAP_SIZE = 50,
	HEAP_LIVE = 51,
	CONC_MARK_BEGIN = 200,
	CONC_MARK_END = 201,
	CONC_SYNC_BEGIN = 202,
	CONC_SYNC_END = 203,
	CONC_SWEEP_BEGIN = 204,
};

enum phase { NOT_BEGUN, BEGUN, ENDED };

/* A collection, a sync, or, with no kind, concurrent marking. */
struct interval {
	enum phase phase;
	enum gc_kind kind;
	int64_t start_ns, end_ns;
	int64_t heap_bytes, live_bytes;
};

struct capability {
	struct interval collection;
	int64_t allocated_bytes;
};

struct eventlog {
	struct log_run run;
	char version[32];
	struct capability capabilities[UINT16_MAX + 1];
	uint16_t current; /* Whose block is being read. */
	struct interval sync, mark;
	int64_t residency_sum;
	ARRAY(struct interval) waiting;
	int64_t sent_ns;
	bool out_of_order;
};

static void send_interval(struct log_run *run, const struct interval *interval)
{
	struct pause pause = pause_new(run->process.id);

	pause.kind = interval->kind;
	pause.start_ns = interval->start_ns;
	pause.paused.wall_ns = interval->end_ns - interval->start_ns;
	if (interval->kind == GC_KIND_UNKNOWN) {
		log_run_span(run, SPAN_CONCURRENT, pause.start_ns, pause.paused.wall_ns, "mark");
	} else if (interval->kind == GC_KIND_SYNC) {
		log_run_pause(run, NULL, &pause);
	} else {
		struct collection collection = log_run_new_collection(run);

		collection.kind = interval->kind;
		collection.heap_bytes = interval->heap_bytes;
		collection.used_after_bytes = interval->live_bytes;
		log_run_pause(run, &collection, &pause);
		log_run_collection(run, &collection);
	}
}

static int by_start(const void *a, const void *b)
{
	const struct interval *left = a, *right = b;

	return measure_compare(left->start_ns, right->start_ns);
}

static void send_earliest(struct eventlog *log, size_t count)
{
	struct interval *items = log->waiting.items;

	if (!count)
		return;
	qsort(items, log->waiting.count, sizeof(*items), by_start);
	log->out_of_order |= items[0].start_ns < log->sent_ns;
	log->sent_ns = items[count - 1].start_ns;
	for (size_t i = 0; i < count; i++)
		send_interval(&log->run, &items[i]);
	log->waiting.count -= count;
	memmove(items, items + count, log->waiting.count * sizeof(*items));
}

static void begin(struct interval *interval, enum gc_kind kind, int64_t time_ns)
{
	*interval = (struct interval){ BEGUN, kind, time_ns, time_ns, UNMEASURED, UNMEASURED };
}

static void end(struct interval *interval, int64_t time_ns)
{
	if (interval->phase == NOT_BEGUN || time_ns < interval->start_ns)
		return;
	interval->end_ns = time_ns;
	interval->phase = ENDED;
}

static void keep_if_ended(struct eventlog *log, struct interval *interval)
{
	if (interval->phase != ENDED)
		return;
	if (interval->kind != GC_KIND_UNKNOWN)
		log->run.process.capabilities |= SEES_PAUSES;
	if (interval->kind == GC_KIND_MINOR || interval->kind == GC_KIND_MAJOR)
		log->run.process.capabilities |= SEES_COLLECTIONS | SEES_KINDS;
	if (log->waiting.count == MOST_WAITING)
		send_earliest(log, MOST_WAITING / 2);
	*ARRAY_PUSH(log->waiting) = *interval;
	interval->phase = NOT_BEGUN;
}

/* The number that follows a capability set's id. */
static int64_t capset_number(struct cursor payload, size_t size)
{
	uint64_t value;

	if (!cursor_skip(&payload, CAPSET_SIZE) || !cursor_big_endian(&payload, size, &value) ||
	    value > MEASURE_MAX)
		return UNMEASURED;
	return (int64_t)value;
}

/* "GHC-9.0.2 rts_thr_l" */
static void read_version(struct eventlog *log, struct cursor payload)
{
	size_t length = 0;
	char c;

	if (!cursor_skip(&payload, CAPSET_SIZE + strlen("GHC-")))
		return;
	while (length + 1 < sizeof(log->version) && cursor_copy(&payload, 1, &c) &&
	       (c == '.' || (c >= '0' && c <= '9')))
		log->version[length++] = c;
	log->version[length] = '\0';
	log->run.process.version = length ? log->version : NULL;
}

static void enter_block(struct eventlog *log, struct cursor payload)
{
	uint64_t capability;

	/* The block's size and end time come first. */
	if (cursor_skip(&payload, 4 + 8) && cursor_big_endian(&payload, 2, &capability))
		log->current = (uint16_t)capability;
}

static void sample_residency(struct eventlog *log, int64_t bytes)
{
	struct account *account = &log->run.process.account;

	if (!measured(bytes))
		return;
	measure_add(&log->residency_sum, bytes);
	measure_add(&account->residency_samples, 1);
	account->max_residency_bytes = measure_max(account->max_residency_bytes, bytes);
	account->mean_residency_bytes = log->residency_sum / account->residency_samples;
}

static void take_heap_event(struct eventlog *log, struct eventlog_event event)
{
	struct capability *capability = &log->capabilities[log->current];
	struct account *account = &log->run.process.account;
	int64_t bytes = capset_number(event.payload, 8);

	if (event.type == HEAP_ALLOCATED) {
		/* Each capability has its own running total. */
		measure_add(&account->allocated_bytes,
			    measure_difference(bytes, capability->allocated_bytes));
		capability->allocated_bytes = measure_max(capability->allocated_bytes, bytes);
	} else if (event.type == HEAP_LIVE) {
		/*
		 * GHC logs this only for the oldest generation, so it marks a major collection. The
		 * number of generations comes too late in the file to be used.
		 */
		capability->collection.kind = GC_KIND_MAJOR;
		capability->collection.live_bytes = bytes;
		sample_residency(log, bytes);
	} else {
		capability->collection.heap_bytes = bytes;
		account->memory_bytes = measure_max(account->memory_bytes, bytes);
		keep_if_ended(log, &capability->collection);
	}
}

/* Some versions log a sync's start and end twice; it lasts from the first to the last. */
static void take_nonmoving_event(struct eventlog *log, struct eventlog_event event)
{
	switch (event.type) {
	case CONC_MARK_BEGIN:
		keep_if_ended(log, &log->sync);
		if (log->sync.phase == NOT_BEGUN) /* Marking inside a sync is not concurrent. */
			begin(&log->mark, GC_KIND_UNKNOWN, event.time_ns);
		break;
	case CONC_MARK_END:
		end(&log->mark, event.time_ns);
		keep_if_ended(log, &log->mark);
		break;
	case CONC_SYNC_BEGIN:
		keep_if_ended(log, &log->sync);
		if (log->sync.phase == NOT_BEGUN)
			begin(&log->sync, GC_KIND_SYNC, event.time_ns);
		break;
	case CONC_SYNC_END:
		end(&log->sync, event.time_ns);
		break;
	case CONC_SWEEP_BEGIN:
		keep_if_ended(log, &log->sync);
		break;
	default:
		break;
	}
}

static void take_event(void *context, struct eventlog_event event)
{
	struct eventlog *log = context;

	log_run_saw_time(&log->run, event.time_ns);
	switch (event.type) {
	case BLOCK_MARKER:
		enter_block(log, event.payload);
		break;
	case RTS_IDENTIFIER:
		read_version(log, event.payload);
		break;
	case OSPROCESS_PID:
		log->run.process.pid = capset_number(event.payload, 4);
		break;
	case GC_START:
		begin(&log->capabilities[log->current].collection, GC_KIND_MINOR, event.time_ns);
		break;
	case GC_END:
		end(&log->capabilities[log->current].collection, event.time_ns);
		break;
	case HEAP_ALLOCATED:
	case HEAP_SIZE:
	case HEAP_LIVE:
		take_heap_event(log, event);
		break;
	default:
		take_nonmoving_event(log, event);
	}
}

static void end_run(struct eventlog *log, enum eventlog_ending ending)
{
	struct log_run *run = &log->run;

	keep_if_ended(log, &log->sync);
	send_earliest(log, log->waiting.count);
	if (ending == EVENTLOG_WHOLE) {
		run->process.ending = ENDING_EXIT;
	} else {
		run->process.account.allocated_bytes = UNMEASURED;
		log_run_warn(run, "file_cut_off",
			     "The eventlog is %s. Each capability writes its own blocks, so "
			     "collections may be missing from any part of the run.",
			     ending == EVENTLOG_CUT ? "cut off" : "damaged, and was read in part");
	}
	if (!(run->process.capabilities & SEES_COLLECTIONS))
		log_run_warn(run, "no_pauses_logged",
			     "The eventlog has no collections in it; +RTS -lg logs them.");
	if (log->out_of_order)
		log_run_warn(
			run, "out_of_order",
			"Some pauses came too late in the eventlog to be put in order, so "
			"figures for windows of time may be off. The totals are not affected.");
	log_run_end(run);
}

/* Each file is a run. */
static struct error *parse_bytes(struct log *log, void *, struct byte_reader input)
{
	CLEANUP_FREE struct eventlog *eventlog = must_calloc(1, sizeof(*eventlog));
	enum eventlog_ending ending = EVENTLOG_DAMAGED;

	eventlog->run = log_run_begin(log, "ghc", 0);
	log_run_saw_time(&eventlog->run, 0);

	struct error *err = eventlog_stream(input, take_event, eventlog, &ending);

	end_run(eventlog, ending);
	free(eventlog->waiting.items);
	return err;
}

const struct log_format ghc_eventlog_format = {
	.name = "GHC event log",
	.description = "GHC's binary eventlog (+RTS -l)",
	.magic = EVENTLOG_MAGIC,
	.parse_bytes = parse_bytes,
};
