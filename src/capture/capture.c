#include "capture/capture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "capture/rings/target.h"

#define MOST_REFUSAL_NOTES 10

struct collector {
	struct timeline *timeline;
	int epoll_fd;
	struct listener *listener; /* NULL once detached. */
	ARRAY(struct target *) targets;
	ARRAY(struct source *) sources;
	size_t refusals;
};

struct error *collector_create(struct timeline *timeline, struct collector **ret)
{
	CLEANUP(collector_destroyp) struct collector *collector = must_calloc(1, sizeof(**ret));

	collector->timeline = timeline;
	collector->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (collector->epoll_fd < 0)
		return error_from_errno("cannot create an epoll set");

	struct error *err = listener_create(collector->epoll_fd, &collector->listener);
	if (!err)
		*ret = TAKE(collector);
	return err;
}

static void destroy_source(struct source *source)
{
	error_free(source->failure);
	source->type->destroy(source);
}

void collector_destroy(struct collector *collector)
{
	if (!collector)
		return;
	ARRAY_FOR_EACH(target, collector->targets)
		target_destroy(*target);
	free(collector->targets.items);
	ARRAY_FOR_EACH(source, collector->sources)
		destroy_source(*source);
	free(collector->sources.items);
	listener_destroy(collector->listener);
	closep(&collector->epoll_fd);
	free(collector);
}

const char *collector_address(const struct collector *collector)
{
	return listener_address(collector->listener);
}

struct error *collector_listen_on(struct collector *collector, int socket_fd)
{
	return listener_add(collector->listener, socket_fd);
}

void collector_add_source(struct collector *collector, struct source *source)
{
	*ARRAY_PUSH(collector->sources) = source;
}

void collector_watch(struct collector *collector, int fd)
{
	epoll_ctl(collector->epoll_fd, EPOLL_CTL_ADD, fd,
		  &(struct epoll_event){ .events = EPOLLIN | EPOLLET });
}

struct timeline *collector_timeline(const struct collector *collector)
{
	return collector->timeline;
}

bool collector_is_ready(const struct collector *collector)
{
	ARRAY_FOR_EACH(source, collector->sources)
		if (!(*source)->ready)
			return false;
	return true;
}

struct error *collector_take_failure(struct collector *collector)
{
	ARRAY_FOR_EACH(source, collector->sources)
		if ((*source)->failure)
			return TAKE((*source)->failure);
	return NULL;
}

int collector_fd(const struct collector *collector)
{
	return collector->epoll_fd;
}

/* By index, since a source may add another. */
static void service_sources(struct collector *collector)
{
	for (size_t i = 0; i < collector->sources.count; i++)
		collector->sources.items[i]->type->service(collector->sources.items[i]);
}

static void drop_finished_sources(struct collector *collector)
{
	size_t kept = 0;

	ARRAY_FOR_EACH(source, collector->sources) {
		if ((*source)->type->is_finished && (*source)->type->is_finished(*source))
			destroy_source(*source);
		else
			collector->sources.items[kept++] = *source;
	}
	collector->sources.count = kept;
}

/* A JVM's collections come from its log, which it opens before it loads any agent. */
static const struct process *find_host(struct collector *collector, const struct arrival *arrival)
{
	if (strcmp(arrival->hello.runtime, "jvm") != 0)
		return NULL;
	service_sources(collector);
	ARRAY_FOR_EACH(source, collector->sources)
		if ((*source)->running && (*source)->running->pid == arrival->pid)
			return (*source)->running;
	return NULL;
}

static void admit(struct collector *collector, const struct arrival *arrival)
{
	struct target *newcomer = NULL;
	CLEANUP(error_freep)
	struct error *err =
		target_create(collector->timeline, arrival, find_host(collector, arrival),
			      collector->epoll_fd, &newcomer);

	int64_t start_ns = newcomer ? target_process(newcomer)->start_ns : UNMEASURED;

	ARRAY_FOR_EACH(source, collector->sources)
		if ((*source)->type->on_arrival)
			(*source)->type->on_arrival(*source, arrival->pid, err, &start_ns);
	if (err) {
		if (++collector->refusals <= MOST_REFUSAL_NOTES)
			sink_warn(collector->timeline->sink, 0, "not_recorded",
				  "Process %d was not recorded: %s.", arrival->pid, err->message);
		return;
	}
	ARRAY_FOR_EACH(target, collector->targets)
		if (target_process(*target)->pid == arrival->pid)
			target_end(*target, ENDING_EXEC, target_process(newcomer)->start_ns);
	target_backdate(newcomer, start_ns);
	*ARRAY_PUSH(collector->targets) = newcomer;
}

static void admit_callers(struct collector *collector)
{
	struct arrival arrival;

	while (collector->listener && listener_next(collector->listener, &arrival)) {
		admit(collector, &arrival);
		closep(&arrival.ring_fd);
	}
}

void collector_service(struct collector *collector)
{
	struct epoll_event woken[64];
	size_t kept = 0;

	while (epoll_wait(collector->epoll_fd, woken, ARRAY_SIZE(woken), 0) == ARRAY_SIZE(woken))
		continue;
	admit_callers(collector);
	ARRAY_FOR_EACH(target, collector->targets) {
		target_service(*target);
		if (target_process(*target)->ending && !target_expects_child(*target))
			target_destroy(*target);
		else
			collector->targets.items[kept++] = *target;
	}
	collector->targets.count = kept;
	/* A child connects before it lets go of its parent's ring, so none falls in between. */
	admit_callers(collector);
	service_sources(collector);
	drop_finished_sources(collector);
}

void collector_checkpoint(struct collector *collector)
{
	ARRAY_FOR_EACH(target, collector->targets)
		target_checkpoint(*target);
	ARRAY_FOR_EACH(source, collector->sources)
		if ((*source)->type->checkpoint)
			(*source)->type->checkpoint(*source);
}

const struct process *collector_running(const struct collector *collector, size_t index)
{
	ARRAY_FOR_EACH(target, collector->targets)
		if (!target_process(*target)->ending && !target_is_guest(*target) && index-- == 0)
			return target_process(*target);
	ARRAY_FOR_EACH(source, collector->sources)
		if ((*source)->running && index-- == 0)
			return (*source)->running;
	return NULL;
}

bool collector_expects_more(const struct collector *collector)
{
	ARRAY_FOR_EACH(target, collector->targets)
		if (target_process(*target)->ending)
			return true;
	return collector->listener && listener_expects_more(collector->listener);
}

void collector_detach(struct collector *collector)
{
	collector_service(collector);
	listener_destroy(TAKE(collector->listener));
	ARRAY_FOR_EACH(target, collector->targets) {
		target_end(*target, ENDING_DETACH, timeline_now(collector->timeline));
		target_destroy(*target);
	}
	collector->targets.count = 0;
	ARRAY_FOR_EACH(source, collector->sources)
		(*source)->type->detach(*source);
	if (collector->refusals > MOST_REFUSAL_NOTES)
		sink_warn(collector->timeline->sink, 0, "more_not_recorded",
			  "%zu more processes were not recorded.",
			  collector->refusals - MOST_REFUSAL_NOTES);
	collector->refusals = 0;
}
