#include "capture/rings/target.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "capture/rings/profile_events.h"
#include "capture/rings/ring_link.h"
#include "capture/ruby/blind_spots.h"
#include "capture/ruby/events.h"
#include "os/procfs.h"
#include "runtimes/runtime.h"

#define CHILD_PATIENCE_NS NS_PER_S
#define TITLE_INTERVAL_NS NS_PER_S
/* An end is unknown if it may be off by this much, and by a twentieth of the life. */
#define END_DOUBT_NS (100 * NS_PER_MS)

struct target {
	struct timeline *timeline;
	struct process process;
	struct ring_link *link;
	struct ruby_events events;
	struct profile_events profile;
	int pidfd;
	int api_version;
	struct wire_account posted;
	uint64_t dropped;
	int64_t title_read_ns, seen_alive_ns, noticed_end_ns;
	bool damaged, guest, started_late;
};

static struct error *explain_refusal(const struct wire_hello *hello)
{
	switch (hello->refusal) {
	case WIRE_REFUSED_NO_RING:
		return error_new("its agent could not create 1 MB of shared memory: %s",
				 strerror(hello->error_number));
	case WIRE_REFUSED_COLLECTOR:
		return error_new("its garbage collector is not Ruby's default one");
	case WIRE_REFUSED_BUSY:
		return error_new("another pausewatch is recording it; stop that one first");
	case WIRE_REFUSED_RACTORS:
		return error_new("it is running Ractors, and GC hooks would crash Ruby %s then; "
				 "3.1.4, 3.2.3 and later are safe",
				 hello->runtime_version);
	case WIRE_REFUSED_NO_GUARD:
		return error_new("its agent could not watch for Ractors, which would crash Ruby %s "
				 "under GC hooks; try again, or use --via probes",
				 hello->runtime_version);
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

/* In a time namespace the target's monotonic clock has another zero; the time of day has not. */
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
	if (!strcmp(hello->runtime, "ruby"))
		process.capabilities = SEES_EVERYTHING;
	process.start_ns = process.end_ns = start_on_timeline(timeline, hello);
	process.account.collections_before = measure_checked(hello->collections_before);
	process.account.first_heap_slots = measure_checked(hello->heap_slots);
	return process_copy(&process);
}

struct error *target_create(struct timeline *timeline, const struct arrival *arrival,
			    const struct process *host, int epoll_fd, struct target **ret)
{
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
	target->api_version = arrival->hello.api_version;
	target->title_read_ns = target->seen_alive_ns = target->process.start_ns;
	target->started_late = arrival->hello.collections_unwatched != 0;
	target->pidfd = procfs_open_pidfd(arrival->pid);
	epoll_ctl(epoll_fd, EPOLL_CTL_ADD, target->pidfd,
		  &(struct epoll_event){ .events = EPOLLIN | EPOLLET });
	target->guest = host != NULL;
	if (host)
		target->process.id = host->id;
	else
		timeline_announce(timeline, &target->process);
	ruby_events_init(&target->events, timeline->sink, &target->process, &arrival->hello);
	target->profile = (struct profile_events){ .sink = timeline->sink,
						   .process = target->process.id,
						   .zero_ns = target->events.zero_ns };
	if (process_is_slowed_by_hooks(&target->process))
		sink_note(timeline->sink, target->process.id, "hooks_slow_allocation",
			  "Before Ruby 3.3 any GC hook slows allocation: about 15%% more "
			  "instructions if that is all it does. GC's CPU time there, ours and "
			  "Ruby's, includes the hooks' own.");
	*ret = target;
	return NULL;
}

void target_destroy(struct target *target)
{
	if (!target)
		return;
	ring_link_close(target->link);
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

static void read_account(struct target *target)
{
	struct account *account = &target->process.account;
	struct wire_account posted;

	if (!ring_read_board(ring_link_reader(target->link), &posted, sizeof(posted)))
		return;
	account->collections = measure_checked(posted.collections);
	account->major = measure_checked(posted.major);
	account->gc_cpu_ns = posted.gc_ms >= 0 && posted.gc_ms < INT64_MAX / NS_PER_MS
				     ? measure_checked(posted.gc_ms * NS_PER_MS)
				     : UNMEASURED;
	account->gc_cpu_resolution_ns = NS_PER_MS;
	account->allocated_objects = measure_checked(posted.allocated_objects);
	account->last_heap_slots = measure_checked(posted.heap_slots);
	account->taken_ns =
		measure_checked(measure_checked(posted.monotonic_ns) - target->events.zero_ns);

	posted.flags |= target->posted.flags;
	target->posted = posted;
	target->process.capabilities = ruby_capabilities(target->api_version, posted.flags);
}

static bool handle_record(struct target *target, const struct ring_record *record)
{
	struct cursor payload = { (const uint8_t *)record->payload, record->size };

	if (record->type == WIRE_TITLE) {
		set_title(target, procfs_join_title((const char *)payload.at, payload.left));
		return true;
	}
	if (record->type > WIRE_GC_END_SWEEP)
		return profile_events_add(&target->profile, record->type, payload);
	return ruby_events_add(&target->events, record->type, payload,
			       timeline_now(target->timeline));
}

static void drain(struct target *target, bool writers_gone)
{
	struct ring_reader *reader = ring_link_reader(target->link);
	uint64_t limit = reader->tail + RING_WORDS; /* One busy target must not starve the rest. */
	struct ring_record record;

	/* First the account, so that every collection it counts is in the ring already. */
	read_account(target);
	while (!target->damaged && reader->tail <= limit) {
		enum ring_status status = ring_read(reader, writers_gone, &record);

		if (status == RING_EMPTY)
			break;
		target->damaged = status == RING_DAMAGED || !handle_record(target, &record);
	}
	ring_count_dropped(reader, &target->dropped);
}

static void send_process(struct target *target, int64_t end_ns)
{
	struct process *process = &target->process;

	process->end_ns = measured(end_ns) ? measure_max(end_ns, target->events.latest_ns) : end_ns;
	process->dropped_events = (int64_t)target->dropped + target->events.unusable;
	/* Ruby's own count is then of one Ractor, and others' collections send stray events. */
	if (process->capabilities & HIDES_COLLECTIONS) {
		process->dropped_events = (int64_t)target->dropped;
		process->account = account_unmeasured();
		process->missed_collections = UNMEASURED;
	} else if (measured(process->account.collections)) {
		process->missed_collections = measure_max(
			0, process->account.collections - target->events.collections_seen);
	}
	if (!target->guest)
		sink_send(target->timeline->sink, EVENT_PROCESS, process);
}

static void add_closing_notes(const struct target *target)
{
	const struct process *process = &target->process;
	struct sink sink = target->timeline->sink;

	if (target->damaged)
		sink_warn(sink, process->id, "ring_damaged",
			  "The process wrote over the memory it shares with the recorder. Its "
			  "figures stop at the last sound event.");
	else if (!target->guest)
		ruby_explain_blind_spots(sink, process, target->api_version, &target->posted,
					 target->events.collections_seen);
	if (target->guest && target->dropped)
		sink_warn(sink, process->id, "samples_dropped",
			  "DROPPED: %" PRIu64 " samples, which found the agent's buffer full.",
			  target->dropped);
}

/* A process that leaves by exit! or a kill tells nobody, and the recorder may have been stopped. */
static bool end_is_in_doubt(const struct target *target, int64_t noticed_ns)
{
	int64_t doubt_ns =
		noticed_ns - measure_max(target->seen_alive_ns, target->events.latest_ns);

	return doubt_ns > END_DOUBT_NS && doubt_ns > (noticed_ns - target->process.start_ns) / 20;
}

static void end(struct target *target, enum process_ending ending, int64_t end_ns,
		bool end_is_exact)
{
	struct process *process = &target->process;

	if (process->ending)
		return;
	bool claimed = ring_link_is_claimed(target->link);
	/* A forked child that has no ring yet decides by this one whether to make its own. */
	if (ending == ENDING_DETACH)
		ring_link_release(target->link);
	drain(target, ending != ENDING_DETACH);
	target->damaged |= !claimed;
	ruby_events_finish(&target->events);

	target->noticed_end_ns = timeline_now(target->timeline);
	process->ending = ending;
	if (target->damaged) {
		process->account = account_unmeasured();
		process->missed_collections = UNMEASURED;
		end_ns = target->events.latest_ns;
	} else if (target->posted.flags & WIRE_ACCOUNT_FINAL) {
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
		/* A process that is exiting has lost its memory too, and its title with it. */
		CLEANUP_FREE char *title = procfs_title((pid_t)target->process.pid);

		if (title || target->pidfd < 0)
			end(target, title ? ENDING_EXEC : ENDING_EXIT, now_ns, false);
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
	ruby_events_checkpoint(&target->events);
}

bool target_expects_child(const struct target *target)
{
	enum process_ending ending = target->process.ending;

	return (ending == ENDING_EXIT || ending == ENDING_EXEC) &&
	       timeline_now(target->timeline) - target->noticed_end_ns < CHILD_PATIENCE_NS &&
	       ring_link_is_mapped_by_target(target->link);
}
