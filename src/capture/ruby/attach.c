/*
 * Ruby runs a postponed job on the thread that asked for it, when that thread next reaches a safe
 * point. So each Ruby thread is armed in turn until the job has run. If all of them are armed and
 * asleep, the process is ready although it has no agent yet: whichever wakes loads that first.
 * A thread that is on a stack which we may not write to is tried again each time round.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "capture/rings/listener.h"
#include "capture/ruby/agent_copies.h"
#include "capture/ruby/method.h"
#include "os/procfs.h"
#include "runtimes/runtime.h"

/* The agent may have to wait its turn behind the program's busy threads. */
#define SILENCE_NS (5 * NS_PER_S)
#define MOST_WAKES 5
#define WAKE_INTERVAL_NS (100 * NS_PER_MS)

struct ruby_attachment {
	struct feed feed;
	struct timeline *timeline;
	struct remote remote;
	struct injection injection;
	struct process process; /* Recorded only if the agent never starts. */
	struct pid_list ruby_threads, visited_threads;
	size_t deferred_threads;
	int lock_fd, wakes;
	int64_t job_done_ns, next_wake_ns;
};

static void stop_waiting(struct ruby_attachment *attachment, struct error *failure)
{
	attachment->feed.running = NULL;
	attachment->feed.ready = true;
	attachment->feed.failure =
		error_wrap(failure, "cannot attach to process %d", attachment->remote.pid);
}

static void end_without_agent(struct ruby_attachment *attachment, enum process_ending ending)
{
	struct process *process = &attachment->process;

	if (!attachment->feed.ready) {
		stop_waiting(
			attachment,
			error_coded(
				ending == ENDING_DETACH ? 0 : ESRCH,
				error_new("it reached no safe point at which to load the agent")));
		return;
	}
	process->capabilities = SEES_EVERYTHING | SEES_STOPS;
	process->missed_collections = process->dropped_events = 0;
	process->ending = ending;
	timeline_announce(attachment->timeline, process);
	sink_note(attachment->timeline->sink, process->id, "idle",
		  "It was waiting all the time, and ran no Ruby code.");
	stop_waiting(attachment, NULL);
}

/* Sets *found_new if there was a thread that it had not visited before. */
static struct error *arm_new_threads(struct ruby_attachment *attachment, bool *found_new)
{
	struct injection *injection = &attachment->injection;
	CLEANUP(pid_list_deinit) struct pid_list threads = { 0 };

	attachment->deferred_threads = 0;
	procfs_threads(injection->remote->pid, &threads);
	/* For the threads' stacks. If the process has gone, holding a thread will say so. */
	error_free(remote_read_mappings(&attachment->remote));
	ARRAY_FOR_EACH(thread, threads) {
		enum arming arming;

		if (injection_job_state(injection) != JOB_WAITING)
			break;
		if (pid_list_has(&attachment->visited_threads, *thread))
			continue;

		struct error *err = injection_arm(injection, *thread, &arming);
		if (err && err->code != ESRCH && err->code != EAGAIN)
			return err;
		bool deferred = err && err->code == EAGAIN;
		error_free(err);
		attachment->deferred_threads += deferred;
		if (deferred)
			continue;
		*ARRAY_PUSH(attachment->visited_threads) = *thread;
		*found_new = true;
		if (arming == ARMING_ARMED)
			*ARRAY_PUSH(attachment->ruby_threads) = *thread;
	}
	return NULL;
}

static struct error *arm_threads(struct ruby_attachment *attachment)
{
	struct error *err = NULL;

	for (bool found_new = true; !err && found_new;) {
		found_new = false;
		err = arm_new_threads(attachment, &found_new);
	}
	if (err || attachment->ruby_threads.count || attachment->deferred_threads ||
	    injection_job_state(&attachment->injection) != JOB_WAITING)
		return err;
	return error_coded(ESRCH, error_new("it has no Ruby thread: it is starting or ending"));
}

static bool all_asleep(const struct ruby_attachment *attachment)
{
	ARRAY_FOR_EACH(thread, attachment->ruby_threads)
		if (procfs_state(*thread) == 'R')
			return false;
	return !attachment->deferred_threads;
}

/*
 * Tracing requests takes a moment in which other threads can run, so it must not be left until the
 * first request wakes the process. Returns false once it has given up.
 */
static bool wake_for_requests(struct ruby_attachment *attachment, int64_t now_ns)
{
	if (!attachment->injection.request.asked.requests ||
	    !pid_list_has(&attachment->ruby_threads, attachment->remote.pid))
		return false;
	if (now_ns < attachment->next_wake_ns)
		return true;
	if (attachment->wakes == MOST_WAKES)
		return false;
	attachment->wakes++;
	attachment->next_wake_ns = now_ns + WAKE_INTERVAL_NS;
	error_free(remote_read_mappings(&attachment->remote)
			   ?: injection_wake_main_thread(&attachment->injection));
	return true;
}

static void service(struct feed *feed)
{
	struct ruby_attachment *attachment = (struct ruby_attachment *)feed;
	int64_t now_ns = timeline_now(attachment->timeline);
	struct error *err =
		feed->running && attachment->deferred_threads ? arm_threads(attachment) : NULL;

	if (err)
		stop_waiting(attachment, err);
	if (!feed->running)
		return;
	bool asleep = feed->ready || all_asleep(attachment);
	enum job_state job = injection_job_state(&attachment->injection);
	bool ended = procfs_has_ended(attachment->remote.pidfd);

	if (ended) {
		end_without_agent(attachment, ENDING_EXIT);
	} else if (job == JOB_UNREADABLE) {
		bool ran_exec = procfs_has_new_program(attachment->remote.pid);

		end_without_agent(attachment, ran_exec ? ENDING_EXEC : ENDING_UNKNOWN);
	} else if (job == JOB_WAITING) {
		attachment->process.end_ns = now_ns;
		asleep = asleep && !wake_for_requests(attachment, now_ns);
		if (asleep && !feed->ready)
			attachment->process.start_ns = now_ns;
		feed->ready = asleep;
	} else if (job == JOB_DONE && !attachment->job_done_ns) {
		attachment->job_done_ns = now_ns;
	} else if (job == JOB_DONE && (injection_failed_to_load(&attachment->injection) ||
				       now_ns - attachment->job_done_ns > SILENCE_NS)) {
		stop_waiting(attachment, injection_explain_silence(&attachment->injection));
	}
}

static void on_arrival(struct feed *feed, pid_t pid, const struct error *refusal, int64_t *start_ns)
{
	struct ruby_attachment *attachment = (struct ruby_attachment *)feed;

	if (!feed->running || pid != attachment->remote.pid)
		return;
	if (feed->ready)
		*start_ns = attachment->process.start_ns;
	stop_waiting(attachment, refusal ? error_new("%s", refusal->message) : NULL);
}

/* An agent that starts wakes us by its hello. */
static bool can_sleep(const struct feed *feed)
{
	return feed->ready;
}

static void detach(struct feed *feed)
{
	if (feed->running)
		end_without_agent((struct ruby_attachment *)feed, ENDING_DETACH);
}

static bool is_finished(const struct feed *feed)
{
	return !feed->running && !feed->failure;
}

static void destroy(struct feed *feed)
{
	struct ruby_attachment *attachment = (struct ruby_attachment *)feed;

	closep(&attachment->lock_fd);
	remote_deinit(&attachment->remote);
	process_deinit(&attachment->process);
	pid_list_deinit(&attachment->ruby_threads);
	pid_list_deinit(&attachment->visited_threads);
	free(attachment->injection.agent_bytes);
	free(attachment);
}

static const struct feed_type ruby_attachment_type = {
	.service = service,
	.on_arrival = on_arrival,
	.can_sleep = can_sleep,
	.detach = detach,
	.is_finished = is_finished,
	.destroy = destroy,
};

static struct error *listen_on(void *capture, int socket_fd)
{
	return capture_listen_on(capture, socket_fd);
}

static void prepare_request(struct injection *injection, struct capture *capture)
{
	const char *address = capture_address(capture);

	snprintf(injection->request.address, sizeof(injection->request.address), "%.*s:%u",
		 (int)(strrchr(address, ':') - address), address,
		 remote_view_of_our_uid(injection->remote));
	injection->request.asked = *capture_request(capture);
	injection->needs_socket = !procfs_shares_namespace(injection->remote->pid, "net");
	injection->listen_on = listen_on;
	injection->context = capture;
}

struct error *ruby_attach(struct capture *capture, struct remote *remote,
			  const struct attach_options *options)
{
	struct ruby_image image;
	struct error *err = ruby_image_find(remote, &image);

	/* A child that was forked after we attached to its parent has the agent already. */
	if (err || (capture_request(capture)->follow_forks && agent_copy_serves_us(remote)))
		return err;

	struct ruby_attachment *attachment = must_calloc(1, sizeof(*attachment));
	attachment->lock_fd = attachment->remote.pidfd = -1;
	attachment->timeline = capture_timeline(capture);
	attachment->injection = (struct injection){ .remote = remote, .image = image };
	attachment->process = timeline_describe(attachment->timeline, remote->pid, "ruby", "agent");
	attachment->process.version = must_strdup(image.version);
	attachment->process.description = must_strdup(image.description);
	prepare_request(&attachment->injection, capture);

	err = agent_copy_reserve(&attachment->injection, &attachment->lock_fd)
		      ?: injection_prepare(&attachment->injection);
	if (!err && process_is_slowed_by_hooks(&attachment->process))
		options->tell(remote->pid, "before Ruby 3.3, allocation is slower while attached");
	attachment->remote = *remote;
	attachment->injection.remote = &attachment->remote;
	if (err || (err = arm_threads(attachment))) {
		/* The caller may still try another way. */
		*remote = attachment->remote;
		attachment->remote = (struct remote){ .pidfd = -1 };
		destroy(&attachment->feed);
		return err;
	}
	*remote = (struct remote){ .pidfd = -1 };
	attachment->feed =
		(struct feed){ &ruby_attachment_type, &attachment->process, false, NULL };
	capture_add_feed(capture, &attachment->feed);
	capture_watch(capture, attachment->remote.pidfd);
	return NULL;
}
