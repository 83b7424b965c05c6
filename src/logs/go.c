/* GODEBUG=gctrace=1: one line for each cycle of Go's collector. */
#include "logs/log.h"
#include "logs/scan.h"

#define MOST_TERMS 5

struct cycle {
	const char *start;
	int64_t number, start_ns;
	int64_t first_pause_ns;
	int64_t concurrent_ns, last_pause_ns; /* Go 1.4 logs neither, nor a start time. */
	int64_t before_bytes, after_bytes;
	bool forced;
};

struct go_log {
	struct log_run run;
	bool running;
	struct cycle previous;
	int64_t previous_end_ns;
};

/* "a+b+c". Gives the number of terms, or 0. Their sum stays within MEASURE_MAX. */
static size_t scan_terms(const char **at, int64_t unit, int64_t terms[MOST_TERMS], int64_t *sum)
{
	size_t count = 0;

	*sum = 0;
	do {
		if (count == MOST_TERMS || !scan_decimal(at, unit, &terms[count], NULL) ||
		    terms[count] > MEASURE_MAX - *sum)
			return 0;
		*sum += terms[count++];
	} while (scan_text(at, "+"));
	return count;
}

static bool scan_megabytes(const char **at, const char *ending, int64_t *bytes)
{
	return scan_decimal(at, BYTES_PER_MIB, bytes, NULL) && scan_text(at, ending);
}

/* "(8): 0+0+6000+1000 us, 26 -> 53 MB", where 26 is what the cycle before left. */
static bool read_stopped_cycle(const char *at, struct cycle *cycle)
{
	int64_t threads, terms[MOST_TERMS], left, before;

	if (!scan_text(&at, "(") || !scan_integer(&at, &threads) || !scan_text(&at, "): ") ||
	    scan_terms(&at, NS_PER_US, terms, &cycle->first_pause_ns) != 4 ||
	    !scan_text(&at, " us,"))
		return false;
	scan_spaces(&at);
	if (scan_megabytes(&at, " -> ", &left) && scan_megabytes(&at, " MB", &before))
		cycle->before_bytes = before;
	return true;
}

/* " @0.016s 0%: 0.010+0.42+0.003 ms clock, ... ms cpu, 4->4->0 MB, ..." */
static bool read_concurrent_cycle(const char *at, struct cycle *cycle)
{
	int64_t percent, terms[MOST_TERMS], sum, before, marked, after;

	if (!scan_text(&at, " @") || !scan_decimal(&at, NS_PER_S, &cycle->start_ns, NULL) ||
	    !scan_text(&at, "s ") || !scan_integer(&at, &percent) || !scan_text(&at, "%"))
		return false;
	/* A remark may follow, such as "(checking for goroutine leaks)". */
	if (scan_text(&at, " ("))
		at += strcspn(at, ":");
	if (!scan_text(&at, ": "))
		return false;

	size_t count = scan_terms(&at, NS_PER_MS, terms, &sum);

	if ((count != 3 && count != 5) || !scan_text(&at, " ms clock") ||
	    sum > MEASURE_MAX - cycle->start_ns)
		return false;
	cycle->first_pause_ns = terms[0];
	cycle->last_pause_ns = terms[count - 1];
	cycle->concurrent_ns = sum - terms[0] - terms[count - 1];
	cycle->forced = strstr(at, " P (forced)");
	at = strstr(at, " ms cpu, ");
	if (at && scan_text(&at, " ms cpu, ") && scan_megabytes(&at, "->", &before) &&
	    scan_megabytes(&at, "->", &marked) && scan_megabytes(&at, " MB", &after)) {
		cycle->before_bytes = before;
		cycle->after_bytes = after;
	}
	return true;
}

enum finding { NO_CYCLE, BROKEN_CYCLE, WHOLE_CYCLE };

/* The program's own output may stand before it. Of a broken cycle, at most the start is known. */
static enum finding find_cycle(const char *text, struct cycle *cycle)
{
	const char *begun = NULL;

	for (const char *at = text; (at = strstr(at, "gc"));) {
		*cycle = (struct cycle){ .start = at,
					 .start_ns = UNMEASURED,
					 .concurrent_ns = UNMEASURED,
					 .last_pause_ns = UNMEASURED,
					 .before_bytes = UNMEASURED,
					 .after_bytes = UNMEASURED };
		at += strlen("gc");
		scan_spaces(&at);
		if (!scan_integer(&at, &cycle->number))
			continue;
		if (read_concurrent_cycle(at, cycle) || read_stopped_cycle(at, cycle))
			return WHOLE_CYCLE;
		if (scan_text(&at, " @") || scan_text(&at, "("))
			begun = cycle->start;
	}
	cycle->start = begun;
	return begun || strstr(text, " ms clock") ? BROKEN_CYCLE : NO_CYCLE;
}

/*
 * Go writes a line in many pieces, and the program's output can land between them. Returns where
 * such output begins. Output that starts with a digit cannot be told from ours, unless it is a
 * date.
 */
static const char *end_of_own_text(const char *start)
{
	const char *at = start + strlen("gc");

	for (; *at && (strchr("0123456789.+ @%:", *at) || (*at == 's' && at[1] == ' ')); at++)
		if (scan_shape(&(const char *){ at }, "9999/99/99") ||
		    scan_shape(&(const char *){ at }, "9999-99-99"))
			return at;
	return at[-1] == ' ' && is_digit(at[-2]) ? at + strlen(at) : at;
}

static struct log_record record_of(const struct cycle *cycle)
{
	struct log_record record = log_record_new(RECORD_PAUSE, cycle->start);

	record.number = cycle->number;
	record.clock_ns = cycle->start_ns;
	record.fingerprint = hash_word(hash_word(HASH_SEED, (uint64_t)cycle->number),
				       (uint64_t)cycle->first_pause_ns);
	record.fingerprint = hash_word(record.fingerprint, (uint64_t)cycle->last_pause_ns);
	record.begins_run = cycle->number == 1;
	record.in_sequence = true;
	return record;
}

static bool find_record(struct line line, struct log_record *record)
{
	struct cycle cycle;
	enum finding finding = find_cycle(line.text, &cycle);

	if (finding == WHOLE_CYCLE)
		*record = record_of(&cycle);
	else if (finding == BROKEN_CYCLE && cycle.start && strstr(cycle.start, "%: "))
		*record = log_record_new(RECORD_BROKEN, cycle.start);
	else
		return false;
	return true;
}

static void finish(struct log *, void *state)
{
	struct go_log *go = state;

	if (go->running)
		log_run_end(&go->run);
	go->running = false;
}

static void begin_run(struct log *log, struct go_log *go, const struct cycle *first)
{
	finish(log, go);
	go->run = log_run_begin(log, "go", SEES_COLLECTIONS | SEES_PAUSES);
	go->running = true;
	go->previous_end_ns = 0;
	if (!measured(first->start_ns))
		return;
	if (first->number == 1)
		log_run_saw_time(&go->run, 0);
	log_run_note(&go->run, "times_rounded",
		     "Go truncates the times in its log to about two digits, so their sum is "
		     "a few percent too low.");
}

static void send_pause(struct go_log *go, struct collection *collection, const char *name,
		       int64_t start_ns, int64_t wall_ns)
{
	struct pause pause = pause_new(go->run.process.id);

	pause.name = name;
	pause.start_ns = start_ns;
	pause.paused.wall_ns = wall_ns;
	log_run_pause(&go->run, collection, &pause);
}

static void send_cycle(struct go_log *go, const struct cycle *cycle)
{
	struct collection collection = log_run_new_collection(&go->run);

	collection.number = cycle->number;
	collection.cause = cycle->forced ? "forced" : NULL;
	collection.used_before_bytes = cycle->before_bytes;
	collection.used_after_bytes = cycle->after_bytes;
	if (measured(cycle->start_ns)) {
		/* Starts are cut to whole milliseconds, which can put one inside the last cycle. */
		int64_t start_ns = measure_max(cycle->start_ns, go->previous_end_ns);
		int64_t mark_ns = start_ns + cycle->first_pause_ns;

		send_pause(go, &collection, "sweep termination", start_ns, cycle->first_pause_ns);
		log_run_span(&go->run, SPAN_CONCURRENT, mark_ns, cycle->concurrent_ns, "mark");
		send_pause(go, &collection, "mark termination", mark_ns + cycle->concurrent_ns,
			   cycle->last_pause_ns);
		go->previous_end_ns = collection.end_ns;
	} else {
		send_pause(go, &collection, NULL, UNMEASURED, cycle->first_pause_ns);
	}
	log_run_collection(&go->run, &collection);
}

static void take_cycle(struct log *log, struct go_log *go, const struct cycle *cycle)
{
	struct log_record record = record_of(cycle);

	if (log_is_repeat(log, &record))
		return;
	if (!go->running || cycle->number <= go->previous.number ||
	    cycle->start_ns < go->previous.start_ns)
		begin_run(log, go, cycle);
	else
		measure_add(&go->run.process.missed_collections,
			    cycle->number - go->previous.number - 1);
	go->previous = *cycle;
	send_cycle(go, cycle);
}

static bool parse_line(struct log *log, void *state, struct line line)
{
	struct cycle cycle;
	enum finding finding = find_cycle(line.text, &cycle);

	if (finding == BROKEN_CYCLE && cycle.start)
		log_await_rest(log, line, (size_t)(end_of_own_text(cycle.start) - line.text), true);
	else if (finding == BROKEN_CYCLE)
		log_not_understood(log);
	else if (finding == WHOLE_CYCLE)
		do
			take_cycle(log, state, &cycle);
		while (find_cycle(cycle.start + strlen("gc"), &cycle) == WHOLE_CYCLE);
	return finding != NO_CYCLE;
}

const struct log_format go_format = {
	.name = "Go gctrace log",
	.description = "Go's GODEBUG=gctrace=1",
	.state_size = sizeof(struct go_log),
	.find_record = find_record,
	.parse_line = parse_line,
	.finish = finish,
};
