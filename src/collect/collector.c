#include "collect/collector.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "collect/target.h"

#define MOST_REFUSAL_NOTES 10

struct collector {
	struct timeline *timeline;
	int epoll_fd;
	struct listener *listener; /* NULL once detached. */
	ARRAY(struct target *) targets;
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

void collector_destroy(struct collector *collector)
{
	if (!collector)
		return;
	ARRAY_FOR_EACH(target, collector->targets)
		target_destroy(*target);
	free(collector->targets.items);
	listener_destroy(collector->listener);
	closep(&collector->epoll_fd);
	free(collector);
}

const char *collector_address(const struct collector *collector)
{
	return listener_address(collector->listener);
}

int collector_fd(const struct collector *collector)
{
	return collector->epoll_fd;
}

static void admit(struct collector *collector, const struct arrival *arrival)
{
	struct target *newcomer = NULL;
	CLEANUP(error_freep)
	struct error *err =
		target_create(collector->timeline, arrival, collector->epoll_fd, &newcomer);

	if (err) {
		if (++collector->refusals <= MOST_REFUSAL_NOTES)
			sink_note(collector->timeline->sink, 0, "Process %d was not recorded: %s.",
				  arrival->pid, err->message);
		return;
	}
	ARRAY_FOR_EACH(target, collector->targets)
		if (target_process(*target)->pid == arrival->pid)
			target_end(*target, ENDING_EXEC, target_process(newcomer)->start_ns);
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
}

void collector_checkpoint(struct collector *collector)
{
	ARRAY_FOR_EACH(target, collector->targets)
		target_checkpoint(*target);
}

const struct process *collector_running(const struct collector *collector, size_t index)
{
	ARRAY_FOR_EACH(target, collector->targets)
		if (!target_process(*target)->ending && index-- == 0)
			return target_process(*target);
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
	if (collector->refusals > MOST_REFUSAL_NOTES)
		sink_note(collector->timeline->sink, 0, "%zu more processes were not recorded.",
			  collector->refusals - MOST_REFUSAL_NOTES);
	collector->refusals = 0;
}
