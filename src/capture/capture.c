#include "capture/capture.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "capture/attribution/attribution.h"
#include "capture/method.h"
#include "capture/native/binary.h"
#include "capture/rings/target.h"
#include "runtimes/runtime.h"

#define MOST_REFUSAL_NOTES 10
#define ATTRIBUTION_INTERVAL_NS (200 * NS_PER_MS)

struct capture {
	struct timeline *timeline;
	struct agent_request request;
	int epoll_fd, doorbell_fd;
	struct listener *listener; /* NULL once detached. */
	ARRAY(struct target *) targets;
	ARRAY(struct feed *) feeds;
	int64_t attribution_due_ns;
	size_t refusals;
	bool could_sample_natively, has_native_samples; /* In at least one process. */
	bool requests_are_unserved; /* They were asked for, and no process so far can give them. */
};

struct error *capture_create(struct timeline *timeline, struct agent_request request,
			     struct capture **ret)
{
	CLEANUP(capture_destroyp) struct capture *capture = must_calloc(1, sizeof(**ret));

	capture->timeline = timeline;
	capture->request = request;
	capture->requests_are_unserved = request.requests;
	if (request_needs_stacks(&request)) {
		timeline->attribution = attribution_create(timeline->sink);
		timeline->sink = attribution_sink(timeline->attribution);
	}
	capture->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	capture->doorbell_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (capture->epoll_fd < 0 || capture->doorbell_fd < 0)
		return error_from_errno("cannot create an epoll set");
	/* It is edge-triggered, so its count never has to be read. */
	capture_watch(capture, capture->doorbell_fd);

	struct error *err = request.native_hz ? binary_check_support() : NULL;
	if (!err)
		err = listener_create(capture->epoll_fd, &capture->listener);
	if (!err)
		*ret = TAKE(capture);
	return err;
}

static void destroy_feed(struct feed *feed)
{
	error_free(feed->failure);
	feed->type->destroy(feed);
}

void capture_destroy(struct capture *capture)
{
	if (!capture)
		return;
	ARRAY_FOR_EACH(target, capture->targets)
		target_destroy(*target);
	free(capture->targets.items);
	ARRAY_FOR_EACH(feed, capture->feeds)
		destroy_feed(*feed);
	free(capture->feeds.items);
	listener_destroy(capture->listener);
	closep(&capture->epoll_fd);
	closep(&capture->doorbell_fd);
	if (capture->timeline->attribution)
		capture->timeline->sink = attribution_destroy(TAKE(capture->timeline->attribution));
	free(capture);
}

const char *capture_address(const struct capture *capture)
{
	return listener_address(capture->listener);
}

const struct agent_request *capture_request(const struct capture *capture)
{
	return &capture->request;
}

struct error *capture_listen_on(struct capture *capture, int socket_fd)
{
	return listener_add(capture->listener, socket_fd);
}

void capture_add_feed(struct capture *capture, struct feed *feed)
{
	*ARRAY_PUSH(capture->feeds) = feed;
}

void capture_watch(struct capture *capture, int fd)
{
	epoll_ctl(capture->epoll_fd, EPOLL_CTL_ADD, fd,
		  &(struct epoll_event){ .events = EPOLLIN | EPOLLET });
}

struct timeline *capture_timeline(const struct capture *capture)
{
	return capture->timeline;
}

bool capture_is_ready(const struct capture *capture)
{
	ARRAY_FOR_EACH(feed, capture->feeds)
		if (!(*feed)->ready)
			return false;
	ARRAY_FOR_EACH(target, capture->targets)
		if (capture->request.requests && target_will_trace_requests(*target))
			return false;
	return true;
}

struct error *capture_take_failure(struct capture *capture)
{
	ARRAY_FOR_EACH(feed, capture->feeds)
		if ((*feed)->failure)
			return TAKE((*feed)->failure);
	return NULL;
}

int capture_fd(const struct capture *capture)
{
	return capture->epoll_fd;
}

int64_t capture_prepare_to_sleep(struct capture *capture, int64_t wanted_ns)
{
	int64_t now_ns = timeline_now(capture->timeline), allowed_ns = wanted_ns;
	int64_t tick_ns = measure_min(wanted_ns, TIMELINE_TICK_NS);

	ARRAY_FOR_EACH(feed, capture->feeds) {
		if (!(*feed)->type->can_sleep || !(*feed)->type->can_sleep(*feed))
			return tick_ns;
		if ((*feed)->running)
			allowed_ns = measure_min(allowed_ns,
						 timeline_longest_sleep((*feed)->running, now_ns));
	}
	ARRAY_FOR_EACH(target, capture->targets)
		allowed_ns = measure_min(allowed_ns,
					 timeline_longest_sleep(target_process(*target), now_ns));
	if (allowed_ns <= tick_ns || capture_expects_more(capture))
		return tick_ns;
	ARRAY_FOR_EACH(target, capture->targets)
		if (!target_arm_doorbell(*target, capture->doorbell_fd))
			return tick_ns;
	return allowed_ns;
}

bool feed_can_always_sleep(const struct feed *)
{
	return true;
}

/* By index, since a feed may add another. */
static void service_feeds(struct capture *capture)
{
	for (size_t i = 0; i < capture->feeds.count; i++)
		capture->feeds.items[i]->type->service(capture->feeds.items[i]);
}

static void drop_finished_feeds(struct capture *capture)
{
	size_t kept = 0;

	ARRAY_FOR_EACH(feed, capture->feeds) {
		if ((*feed)->type->is_finished && (*feed)->type->is_finished(*feed))
			destroy_feed(*feed);
		else
			capture->feeds.items[kept++] = *feed;
	}
	capture->feeds.count = kept;
}

/* The process that a log follower has for this agent. A runtime opens its log before its agent. */
static const struct process *find_host(struct capture *capture, const struct arrival *arrival)
{
	if (!capture_method_named(arrival->hello.runtime)->agent_joins_log)
		return NULL;
	service_feeds(capture);
	ARRAY_FOR_EACH(feed, capture->feeds)
		if ((*feed)->running && (*feed)->running->pid == arrival->pid)
			return (*feed)->running;
	return NULL;
}

static void admit(struct capture *capture, const struct arrival *arrival)
{
	struct target *newcomer = NULL;
	CLEANUP(error_freep)
	struct error *err = target_create(capture->timeline, arrival, find_host(capture, arrival),
					  capture->epoll_fd, &newcomer);

	int64_t start_ns = newcomer ? target_process(newcomer)->start_ns : UNMEASURED;

	ARRAY_FOR_EACH(feed, capture->feeds)
		if ((*feed)->type->on_arrival)
			(*feed)->type->on_arrival(*feed, arrival->pid, err, &start_ns);
	if (err) {
		if (++capture->refusals <= MOST_REFUSAL_NOTES)
			sink_warn(capture->timeline->sink, 0, "not_recorded",
				  "Process %d was not recorded: %s.", arrival->pid, err->message);
		return;
	}
	ARRAY_FOR_EACH(target, capture->targets)
		if (target_process(*target)->pid == arrival->pid)
			target_end(*target, ENDING_EXEC, target_process(newcomer)->start_ns);
	if (runtime_of(target_process(newcomer))->collector_steps)
		capture->could_sample_natively = true;
	if (!target_is_guest(newcomer) && target_process(newcomer)->capabilities)
		capture->requests_are_unserved = false;
	target_backdate(newcomer, start_ns);
	*ARRAY_PUSH(capture->targets) = newcomer;
}

static void admit_arrivals(struct capture *capture)
{
	struct arrival arrival;

	while (capture->listener && listener_next(capture->listener, &arrival)) {
		admit(capture, &arrival);
		closep(&arrival.ring_fd);
	}
}

void capture_service(struct capture *capture)
{
	struct epoll_event woken[64];
	size_t kept = 0;

	while (epoll_wait(capture->epoll_fd, woken, ARRAY_SIZE(woken), 0) == ARRAY_SIZE(woken))
		continue;
	admit_arrivals(capture);
	ARRAY_FOR_EACH(target, capture->targets) {
		target_service(*target);
		capture->has_native_samples |= target_has_native_samples(*target);
		if (target_process(*target)->ending && !target_expects_child(*target))
			target_destroy(*target);
		else
			capture->targets.items[kept++] = *target;
	}
	capture->targets.count = kept;
	/*
	 * A forked child connects before it unmaps its parent's ring. So if we have just dropped
	 * the parent, the child is waiting by now.
	 */
	admit_arrivals(capture);
	service_feeds(capture);
	drop_finished_feeds(capture);
}

void capture_checkpoint(struct capture *capture)
{
	int64_t now_ns = timeline_now(capture->timeline);

	ARRAY_FOR_EACH(target, capture->targets)
		target_checkpoint(*target);
	ARRAY_FOR_EACH(feed, capture->feeds)
		if ((*feed)->type->checkpoint)
			(*feed)->type->checkpoint(*feed);
	/* Attribution counts its calls to let late samples arrive, and scrapes can be frequent. */
	if (capture->timeline->attribution && now_ns >= capture->attribution_due_ns) {
		attribution_checkpoint(capture->timeline->attribution, now_ns);
		capture->attribution_due_ns = now_ns + ATTRIBUTION_INTERVAL_NS;
	}
}

void capture_release_stacks(struct capture *capture, struct id_visitor in_use)
{
	ARRAY_FOR_EACH(target, capture->targets)
		target_release_stacks(*target, in_use);
	if (capture->timeline->attribution)
		attribution_visit_stacks(capture->timeline->attribution, in_use);
}

const struct process *capture_running(const struct capture *capture, size_t index)
{
	ARRAY_FOR_EACH(target, capture->targets)
		if (!target_process(*target)->ending && !target_is_guest(*target) && index-- == 0)
			return target_process(*target);
	ARRAY_FOR_EACH(feed, capture->feeds)
		if ((*feed)->running && index-- == 0)
			return (*feed)->running;
	return NULL;
}

bool capture_has_running(const struct capture *capture, pid_t pid)
{
	const struct process *process;

	for (size_t i = 0; (process = capture_running(capture, i)); i++)
		if (process->pid == pid)
			return true;
	return false;
}

bool capture_expects_more(const struct capture *capture)
{
	ARRAY_FOR_EACH(target, capture->targets)
		if (target_process(*target)->ending)
			return true;
	return capture->listener && listener_expects_more(capture->listener);
}

static void explain_missing_native_samples(const struct capture *capture)
{
	if (!capture->could_sample_natively)
		sink_warn(capture->timeline->sink, 0, "native_unsupported",
			  "The collector's functions were not sampled: --native works on CRuby "
			  "only.");
	else if (!capture->has_native_samples)
		sink_note(capture->timeline->sink, 0, "native_no_samples",
			  "No sample of --native fell in a pause. It takes about one for each "
			  "millisecond that the collector runs.");
}

void capture_detach(struct capture *capture)
{
	bool was_listening = capture->listener != NULL;

	capture_service(capture);
	listener_destroy(TAKE(capture->listener));
	ARRAY_FOR_EACH(target, capture->targets) {
		target_end(*target, ENDING_DETACH, timeline_now(capture->timeline));
		capture->has_native_samples |= target_has_native_samples(*target);
		target_destroy(*target);
	}
	capture->targets.count = 0;
	ARRAY_FOR_EACH(feed, capture->feeds)
		(*feed)->type->detach(*feed);
	if (capture->timeline->attribution)
		attribution_finish(capture->timeline->attribution);
	if (capture->refusals > MOST_REFUSAL_NOTES)
		sink_warn(capture->timeline->sink, 0, "more_not_recorded",
			  "%zu more processes were not recorded.",
			  capture->refusals - MOST_REFUSAL_NOTES);
	if (was_listening && capture->request.native_hz)
		explain_missing_native_samples(capture);
	if (capture->requests_are_unserved)
		sink_warn(capture->timeline->sink, 0, "requests_unsupported",
			  "No process was watched for requests. --requests works on CRuby only. "
			  "For other runtimes, see `report --request-log`.");
	capture->requests_are_unserved = false;
	capture->refusals = 0;
}
