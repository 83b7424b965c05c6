#include "recorder/family.h"

#include <errno.h>
#include <unistd.h>

/* Attaches to a parent before listing its children, so that no fork in between is missed. */
struct error *attach_family(struct recorder *recorder, pid_t root, struct pid_list *seen,
			    struct attach_options options)
{
	struct capture *capture = recorder->capture;
	CLEANUP(error_freep) struct error *not_a_runtime = NULL;
	size_t first = seen->count, attached = 0;

	*ARRAY_PUSH(*seen) = root;
	for (size_t i = first; i < seen->count; i++) {
		CLEANUP(pid_list_deinit) struct pid_list children = { 0 };
		pid_t pid = seen->items[i];

		options.may_be_starting &= i == first;
		struct error *err =
			capture_has_running(capture, pid) ? NULL : attach(capture, pid, &options);
		attached += !err;
		if (err && capture_request(capture)->follow_forks && i == first &&
		    err->code == ENOEXEC)
			not_a_runtime = TAKE(err);
		if (err && (i == first || err->code == ETIMEDOUT))
			return err;
		if (err && err->code != ENOEXEC && err->code != ESRCH) {
			observer_say(recorder->observer, "%s", err->message);
			sink_warn(capture_timeline(capture)->sink, 0, "not_recorded",
				  "A child process is not recorded: %s.", err->message);
		}
		error_free(err);
		capture_service(capture);
		if (capture_request(capture)->follow_forks)
			procfs_children(pid, &children);
		ARRAY_FOR_EACH(child, children)
			if (*child != getpid() && !pid_list_has(seen, *child))
				*ARRAY_PUSH(*seen) = *child;
	}
	return attached ? NULL : TAKE(not_a_runtime);
}
