#include "capture/log_follower.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Collections that overlap can end a few numbers out of order. */
#define LARGEST_STEP 16

static void move_time(struct log_follower *follower, int64_t *ns)
{
	if (measured(*ns))
		*ns = measure_checked(*ns + follower->shift_ns);
	if (!measured(*ns))
		return;
	follower->process.start_ns = measure_min(follower->process.start_ns, *ns);
	follower->process.end_ns = measure_max(follower->process.end_ns, *ns);
}

static void adopt_text(const char **ours, const char *theirs)
{
	if (theirs && !*ours)
		*ours = must_strdup(theirs);
}

/* Takes the runtime's version and figures from the log. The pid and title stay ours. */
static void learn_of_process(struct log_follower *follower, const struct process *from_log)
{
	struct process *process = &follower->process;
	int64_t start_ns = from_log->start_ns, end_ns = from_log->end_ns;

	move_time(follower, &start_ns);
	move_time(follower, &end_ns);
	adopt_text(&process->version, from_log->version);
	adopt_text(&process->description, from_log->description);
	process->capabilities |= from_log->capabilities;
	process->missed_collections = from_log->missed_collections;
	process->account = from_log->account;
}

/*
 * If the log rotates while the recorder is stopped, some of it is lost. We count the lost
 * collections by the gaps in their numbers, since the log's reader cannot see a gap at the start,
 * nor one after a collection of which only the first lines are left.
 */
static void count_skipped(struct log_follower *follower, int64_t number)
{
	int64_t highest = follower->highest_number;

	if (!measured(number))
		return;
	if (number - highest > LARGEST_STEP && (measured(highest) || follower->numbers_from_zero)) {
		follower->gap_first = highest + 1;
		follower->gap_last = number - 1;
		follower->skipped += number - highest - 1;
	} else if (number >= follower->gap_first && number <= follower->gap_last) {
		follower->skipped--;
	}
	follower->highest_number = measure_max(highest, number);
}

static void translate(void *self, struct event event)
{
	struct log_follower *follower = self;
	struct sink output = follower->timeline->sink;
	union any_event copy;

	if (!follower->listening)
		return;
	event = event_with_process(event, follower->process.id, &copy);
	switch (event.type) {
	case EVENT_PROCESS:
		learn_of_process(follower, event.process);
		return;
	case EVENT_NOTE:
		/* We chose what is logged, so drop the reader's advice on logging pauses. */
		if (!follower->saw_pause && follower->process.capabilities & SEES_PAUSES)
			return;
		break;
	case EVENT_PAUSE:
		follower->saw_pause = true;
		move_time(follower, &copy.pause.start_ns);
		break;
	case EVENT_SPAN:
		move_time(follower, &copy.span.start_ns);
		break;
	case EVENT_COLLECTION:
		move_time(follower, &copy.collection.start_ns);
		move_time(follower, &copy.collection.end_ns);
		count_skipped(follower, copy.collection.number);
		break;
	case EVENT_COUNTER:
		move_time(follower, &copy.counter.time_ns);
		break;
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_REQUEST:
	case EVENT_TOTALS:
	case EVENT_FRAME:
	case EVENT_STACK:
	case EVENT_SAMPLE:
	case EVENT_SOURCE_TEXT:
		break;
	}
	output.accept(output.self, event);
}

void log_follower_init(struct log_follower *follower, struct timeline *timeline,
		       const struct log_format *format, struct process process, int64_t shift_ns)
{
	*follower = (struct log_follower){ timeline, process, shift_ns, .highest_number = -1,
					   .gap_last = -1 };
	follower->log =
		log_create(format, (struct sink){ translate, follower }, &follower->run_count);
	timeline_announce(timeline, &follower->process);
}

void log_follower_deinit(struct log_follower *follower)
{
	log_follower_end(follower, ENDING_DETACH);
	process_deinit(&follower->process);
}

void log_follower_set_listening(struct log_follower *follower)
{
	follower->listening = true;
	follower->process.capabilities |= follower->capabilities;
	sink_send(follower->timeline->sink, EVENT_PROCESS, &follower->process);
}

void log_follower_saw_alive(struct log_follower *follower)
{
	follower->process.end_ns = timeline_now(follower->timeline);
}

void log_follower_saw_exit(struct log_follower *follower)
{
	const struct process *process = &follower->process;
	int64_t unwatched_ns = timeline_now(follower->timeline) - process->end_ns;

	if (unwatched_ns > TIMELINE_TICK_NS &&
	    unwatched_ns <= timeline_longest_sleep(process, process->end_ns))
		log_follower_saw_alive(follower);
}

void log_follower_read(struct log_follower *follower, int fd)
{
	struct stat status;

	if (follower->log && !follower->listening && fstat(fd, &status) == 0 && status.st_size)
		log_follower_set_listening(follower);
	if (!follower->listening)
		return;
	for (size_t size = 1; follower->log && size;) {
		CLEANUP(error_freep) struct error *err = log_read_more(follower->log, fd, &size);

		if (err) {
			sink_warn(follower->timeline->sink, follower->process.id, "stopped_early",
				  "Its figures stop early: %s.", err->message);
			log_follower_end(follower, ENDING_DETACH);
		}
	}
}

static void send_process(struct log_follower *follower)
{
	struct process process = follower->process;

	if (follower->skipped)
		process.missed_collections =
			measure_max(process.missed_collections, follower->skipped);
	sink_send(follower->timeline->sink, EVENT_PROCESS, &process);
}

void log_follower_checkpoint(struct log_follower *follower)
{
	if (follower->log)
		send_process(follower);
}

void log_follower_end(struct log_follower *follower, enum process_ending ending)
{
	if (!follower->log)
		return;
	log_destroy(TAKE(follower->log));
	follower->process.ending = ending;
	send_process(follower);
}
