#include "capture/attach.h"

#include <errno.h>
#include <unistd.h>

#include "capture/method.h"
#include "os/ptrace/refusal.h"

#define START_PATIENCE_NS (400 * NS_PER_MS)

static const struct capture_method *method_for(const struct remote *remote, enum attach_way way)
{
	for (const struct capture_method *const *row = capture_methods; *row; row++) {
		const struct capture_method *method = *row;
		bool has_way = way == ATTACH_BY_PROBES ? method->attach_by_probes != NULL
						       : method->attach != NULL;

		if (has_way && (!method->is_in || method->is_in(remote)))
			return method;
	}
	return NULL;
}

static bool looks_started(const struct remote *remote)
{
	const struct capture_method *method = method_for(remote, ATTACH_ANY_WAY);

	return method && method->has_started(remote);
}

static struct error *look_at(struct remote *remote, const struct attach_options *options)
{
	int64_t deadline_ns = monotonic_ns() + START_PATIENCE_NS;

	for (;;) {
		struct error *err = remote_read_mappings(remote);

		if (err && err->code == EACCES) {
			error_free(err);
			return refusal_explain(remote->pid);
		}
		if (err && err->code == ENOENT)
			err->code = ESRCH;
		if (err || !options->may_be_starting || looks_started(remote) ||
		    monotonic_ns() > deadline_ns)
			return err;
		usleep(10000);
	}
}

static struct error *fall_back_on_probes(const struct capture_method *method,
					 struct capture *capture, struct remote *remote,
					 const struct attach_options *options,
					 struct error *refusal)
{
	pid_t pid = remote->pid;
	CLEANUP(error_freep) struct error *err = method->attach_by_probes(capture, remote);

	if (err)
		return error_advise(refusal, "probes cannot be used either: %s", err->message);
	options->tell(pid, error_advise(refusal, "using its probes instead")->message);
	error_free(refusal);
	return NULL;
}

static struct error *attach_some_way(struct capture *capture, struct remote *remote,
				     const struct attach_options *options)
{
	struct error *err = look_at(remote, options);

	if (err)
		return err;

	const struct capture_method *method = method_for(remote, options->way);
	if (!method || (options->only_if_started && !looks_started(remote)))
		return error_coded(ENOEXEC,
				   error_new("it runs no runtime that can be attached to"));
	if (options->way == ATTACH_BY_PROBES)
		return method->attach_by_probes(capture, remote);
	err = method->attach(capture, remote, options);
	if (err && (err->code == EPERM || err->code == ENOTSUP) && options->way == ATTACH_ANY_WAY &&
	    method->attach_by_probes && !request_needs_agent(capture_request(capture)))
		return fall_back_on_probes(method, capture, remote, options, err);
	return err;
}

struct error *attach(struct capture *capture, pid_t pid, const struct attach_options *options)
{
	CLEANUP(remote_deinit) struct remote remote;
	struct error *err = remote_init(&remote, pid);

	if (!err)
		err = attach_some_way(capture, &remote, options);
	return error_wrap(err, "cannot attach to process %d", pid);
}
