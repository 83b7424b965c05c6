#include "capture/rings/target.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "capture/method.h"
#include "capture/native/native_events.h"
#include "capture/rings/profile_events.h"
#include "capture/rings/request_events.h"
#include "capture/rings/ring_link.h"
#include "os/procfs.h"
#include "runtimes/runtime.h"

#define CHILD_PATIENCE_NS NS_PER_S
#define TRACING_PATIENCE_NS (5 * NS_PER_S)
#define TITLE_INTERVAL_NS NS_PER_S
#define END_DOUBT_NS (100 * NS_PER_MS)

struct target {
	struct timeline *timeline;
	struct process process;
	struct ring_link *link;
	struct decoder *decoder; /* NULL if the agent sends no records of its own kind. */
	struct profile_events profile;
	struct native_events *native;
	int pidfd;
	uint64_t dropped;
	int64_t hello_ns, title_read_ns, seen_alive_ns, noticed_end_ns;
	bool damaged, guest, started_late, sees_requests, traces_requests;
};

static struct error *explain_refusal(const struct wire_hello *hello)
{
	const struct decoder_type *decoder = capture_method_named(hello->runtime)->decoder;
	struct error *err = decoder ? decoder->explain_refusal(hello) : NULL;

	if (err)
		return err;
	switch (hello->refusal) {
	case WIRE_REFUSED_NO_RING:
		return error_new("its agent could not create 1 MB of shared memory: %s",
				 strerror(hello->error_number));
	case WIRE_REFUSED_BUSY:
		return error_new("another pausewatch is recording it; stop that one first");
	case WIRE_REFUSED_OVERFLOW:
		return error_new("too many new processes were already waiting for the recorder");
	default:
		return error_new("%s %s lacks a function that the agent needs", hello->runtime,
				 hello->runtime_version);
	}
}

static struct error *check_hello(const struct arrival *arrival)
{
	const struct wire_hello *hello = &arrival->hello;

	if (hello->version != WIRE_VERSION)
		return error_new("it has the agent of another version of pausewatch; use that "
				 "version, or restart the process");
	if (hello->refusal)
		return explain_refusal(hello);
	if (!measured(measure_checked(hello->monotonic_ns)) ||
	    !measured(measure_checked(hello->unix_ns)))
		return error_new("its clock is out of range");
	if (arrival->ring_fd < 0)
		return error_new("the recorder is out of file descriptors; raise `ulimit -n`");
	return NULL;
}

/*
 * In a time namespace the target's monotonic clock has another zero. If its time cannot be right,
 * we go by the time of day, which all namespaces share.
 */
static int64_t start_on_timeline(const struct timeline *timeline, const struct wire_hello *hello)
{
	int64_t now_ns = timeline_now(timeline);
	int64_t start_ns = hello->monotonic_ns - timeline->zero_ns;

	if (start_ns < 0 || start_ns > now_ns)
		start_ns = now_ns - measure_max(0, clock_ns(CLOCK_REALTIME) - hello->unix_ns);
	return measure_max(0, start_ns);
}

static struct process describe(struct timeline *timeline, const struct arrival *arrival)
{
	const struct wire_hello *hello = &arrival->hello;
	CLEANUP_FREE char *title = procfs_join_title(hello->title, sizeof(hello->title));
	struct process process = process_new(0);

	process.pid = arrival->pid;
	if (hello->pid == arrival->pid)
		process.parent_pid = measure_checked(hello->parent_pid);
	process.title = title;
	process.runtime = hello->runtime;
	process.version = hello->runtime_version;
	process.description = hello->description;
	process.origin = "agent";
	/* An agent with no decoder sends samples only, and tells nothing of collections. */
	if (capture_method_named(hello->runtime)->decoder)
		process.capabilities = runtime_of(&process)->capabilities;
	process.start_ns = process.end_ns = start_on_timeline(timeline, hello);
	process.account.collections_before = measure_checked(hello->collections_before);
	process.account.first_heap_slots = measure_checked(hello->heap_slots);
	return process_copy(&process);
}

struct error *target_create(struct timeline *timeline, const struct arrival *arrival,
			    const struct process *host, int epoll_fd, struct target **ret)
{
	const struct wire_hello *hello = &arrival->hello;
	const struct decoder_type *decoder = capture_method_named(hello->runtime)->decoder;
	struct ring_link *link = NULL;
	struct error *err = check_hello(arrival);

	if (!err)
		err = ring_link_open(arrival->ring_fd, &link);
	if (err)
		return err;

	struct target *target = must_calloc(1, sizeof(*target));
	target->timeline = timeline;
	target->link = link;
	target->process = describe(timeline, arrival);
	target->hello_ns = target->title_read_ns = target->seen_alive_ns = target->process.start_ns;
	target->started_late = hello->collections_unwatched != 0;
	target->pidfd = procfs_open_pidfd(arrival->pid);
	epoll_ctl(epoll_fd, EPOLL_CTL_ADD, target->pidfd,
		  &(struct epoll_event){ .events = EPOLLIN | EPOLLET });
	target->guest = host != NULL;
	if (host)
		target->process.id = host->id;
	else
		timeline_announce(timeline, &target->process);
	target->profile =
		(struct profile_events){ .sink = timeline->sink,
					 .process = target->process.id,
					 .zero_ns = hello->monotonic_ns - target->hello_ns,
					 .attribution = timeline->attribution };
	target->native = native_events_create(&target->profile, arrival->pid);
	if (decoder)
		target->decoder = decoder->create(native_events_sink(target->native),
						  &target->process, hello);
	*ret = target;
	return NULL;
}

void target_destroy(struct target *target)
{
	if (!target)
		return;
	ring_link_close(target->link);
	if (target->decoder)
		target->decoder->type->destroy(target->decoder);
	native_events_destroy(target->native);
	profile_events_deinit(&target->profile);
	closep(&target->pidfd);
	process_deinit(&target->process);
	free(target);
}

const struct process *target_process(const struct target *target)
{
	return &target->process;
}

bool target_is_guest(const struct target *target)
{
	return target->guest;
}

bool target_arm_doorbell(struct target *target, int event_fd)
{
	return ring_link_arm_doorbell(target->link, event_fd);
}

bool target_has_native_samples(const struct target *target)
{
	return native_events_has_samples(target->native);
}

bool target_will_trace_requests(const struct target *target)
{
	return target->decoder && !target->traces_requests && !target->process.ending &&
	       timeline_now(target->timeline) - target->hello_ns < TRACING_PATIENCE_NS;
}

void target_backdate(struct target *target, int64_t start_ns)
{
	if (!target->started_late)
		target->process.start_ns = measure_min(start_ns, target->process.start_ns);
}

static void set_title(struct target *target, char *title)
{
	free((char *)target->process.title);
	target->process.title = title;
}

static int64_t latest_event_ns(const struct target *target)
{
	return target->decoder ? target->decoder->latest_ns : target->hello_ns;
}

static void send_process(struct target *target, int64_t end_ns)
{
	struct process *process = &target->process;

	process->end_ns = measured(end_ns) ? measure_max(end_ns, latest_event_ns(target)) : end_ns;
	process->dropped_events = (int64_t)target->dropped;
	if (target->decoder)
		target->decoder->type->count_losses(target->decoder);
	if (target->sees_requests)
		process->capabilities |= SEES_REQUESTS;
	if (!target->guest)
		sink_send(target->timeline->sink, EVENT_PROCESS, process);
}

static bool handle_record(struct target *target, const struct ring_record *record)
{
	struct cursor payload = { (const uint8_t *)record->payload, record->size };

	switch (record->type) {
	case WIRE_TITLE:
		set_title(target, procfs_join_title((const char *)payload.at, payload.left));
		return true;
	case WIRE_FRAME:
	case WIRE_SAMPLE:
	case WIRE_NOTE:
	case WIRE_COUNTER:
	case WIRE_ALLOCATION:
	case WIRE_SURVIVORS:
		return profile_events_add(&target->profile, record->type, payload);
	case WIRE_SEES_REQUESTS:
		target->sees_requests = true;
		/* send_process would count the unread rest of the ring as lost. */
		target->process.capabilities |= SEES_REQUESTS;
		if (!target->guest)
			sink_send(target->timeline->sink, EVENT_PROCESS, &target->process);
		return true;
	case WIRE_REQUESTS_TRACED:
		target->traces_requests = true;
		return true;
	case WIRE_SERVED_REQUEST:
		return request_events_add(&target->profile, payload);
	case WIRE_NATIVE_START:
	case WIRE_NATIVE_ENTRY:
	case WIRE_NATIVE_SAMPLE:
	case WIRE_NATIVE_LOST:
		return native_events_add(target->native, record->type, payload);
	default:
		return target->decoder &&
		       target->decoder->type->add(target->decoder, record->type, payload,
						  timeline_now(target->timeline));
	}
}

static void drain(struct target *target, bool writers_gone)
{
	struct ring_reader *reader = ring_link_reader(target->link);
	uint64_t limit = reader->tail + RING_WORDS; /* One busy target must not starve the rest. */
	struct ring_record record;

	/* First the account, so that every collection it counts is in the ring already. */
	if (target->decoder)
		target->decoder->type->read_account(target->decoder, reader);
	while (!target->damaged && reader->tail <= limit) {
		enum ring_status status = ring_read(reader, writers_gone, &record);

		if (status == RING_EMPTY)
			break;
		target->damaged = status == RING_DAMAGED || !handle_record(target, &record);
	}
	ring_count_dropped(reader, &target->dropped);
}

static void add_closing_notes(const struct target *target)
{
	const struct process *process = &target->process;
	struct sink sink = target->timeline->sink;

	if (target->damaged)
		sink_warn(sink, process->id, "ring_damaged",
			  "The process wrote over the memory it shares with the recorder. Its "
			  "figures stop at the last intact event.");
	else if (target->decoder)
		target->decoder->type->add_closing_notes(target->decoder);
	native_events_finish(target->native);
	if (target->guest && target->dropped)
		sink_warn(sink, process->id, "samples_dropped",
			  "DROPPED: %" PRIu64 " samples, which found the agent's buffer full.",
			  target->dropped);
}

/*
 * A process that is killed, or skips its exit handlers, does not tell us when it ended. If the
 * recorder was stopped meanwhile, it notices the end much too late. So the end is unknown if the
 * recorder woke END_DOUBT_NS later than planned, and the gap is a twentieth of the process's life.
 */
static bool end_is_in_doubt(const struct target *target, int64_t noticed_ns)
{
	int64_t doubt_ns = noticed_ns - measure_max(target->seen_alive_ns, latest_event_ns(target));
	int64_t sleep_ns = timeline_longest_sleep(&target->process, target->seen_alive_ns);

	return doubt_ns > sleep_ns + END_DOUBT_NS &&
	       doubt_ns > (noticed_ns - target->process.start_ns) / TIMELINE_LOOKS_IN_A_LIFE;
}

static void end(struct target *target, enum process_ending ending, int64_t end_ns,
		bool end_is_exact)
{
	struct process *process = &target->process;

	if (process->ending)
		return;
	bool claimed = ring_link_is_claimed(target->link);
	/*
	 * A forked child with no ring of its own yet checks its parent's, and stays off if we have
	 * released that.
	 */
	if (ending == ENDING_DETACH)
		ring_link_release(target->link);
	drain(target, ending != ENDING_DETACH);
	target->damaged |= !claimed;
	if (target->decoder)
		target->decoder->type->finish(target->decoder);

	target->noticed_end_ns = timeline_now(target->timeline);
	process->ending = ending;
	if (target->damaged) {
		process->account = account_unmeasured();
		process->missed_collections = UNMEASURED;
		end_ns = latest_event_ns(target);
	} else if (target->decoder && target->decoder->saw_exit) {
		end_ns = measure_min(end_ns, process->account.taken_ns);
	} else if (!end_is_exact && end_is_in_doubt(target, end_ns)) {
		end_ns = UNMEASURED;
	}
	send_process(target, end_ns);
	add_closing_notes(target);
}

void target_end(struct target *target, enum process_ending ending, int64_t end_ns)
{
	end(target, ending, end_ns, true);
}

void target_service(struct target *target)
{
	int64_t now_ns = timeline_now(target->timeline);

	if (target->process.ending)
		return;
	drain(target, false);
	if (target->damaged) {
		target_end(target, ENDING_DETACH, now_ns);
	} else if (procfs_has_ended(target->pidfd)) {
		end(target, ENDING_EXIT, now_ns, false);
	} else if (!ring_link_is_mapped_by_target(target->link)) {
		bool ran_exec = procfs_has_new_program((pid_t)target->process.pid);

		if (ran_exec || target->pidfd < 0)
			end(target, ran_exec ? ENDING_EXEC : ENDING_EXIT, now_ns, false);
	} else {
		target->seen_alive_ns = now_ns;
	}
}

/* The agent sends a new title only when it collects, which an idle server may never do. */
static void refresh_title(struct target *target)
{
	CLEANUP_FREE char *title = procfs_title((pid_t)target->process.pid);

	if (title && !procfs_has_ended(target->pidfd) &&
	    ring_link_is_mapped_by_target(target->link))
		set_title(target, TAKE(title));
}

void target_checkpoint(struct target *target)
{
	int64_t now_ns = timeline_now(target->timeline);

	if (target->process.ending)
		return;
	if (now_ns - target->title_read_ns >= TITLE_INTERVAL_NS) {
		refresh_title(target);
		target->title_read_ns = now_ns;
	}
	send_process(target, now_ns);
	if (target->decoder)
		target->decoder->type->checkpoint(target->decoder);
}

void target_release_stacks(struct target *target, struct id_visitor in_use)
{
	profile_events_release_stacks(&target->profile, in_use);
	native_events_visit_frames(target->native, in_use);
}

bool target_expects_child(const struct target *target)
{
	enum process_ending ending = target->process.ending;

	return (ending == ENDING_EXIT || ending == ENDING_EXEC) &&
	       timeline_now(target->timeline) - target->noticed_end_ns < CHILD_PATIENCE_NS &&
	       ring_link_is_mapped_by_target(target->link);
}
