#include "capture/attach.h"

#include <errno.h>
#include <unistd.h>

#include "capture/jvm/control.h"
#include "capture/jvm/gc_log.h"
#include "capture/ruby/image.h"
#include "os/ptrace/refusal.h"

#define START_PATIENCE_NS (400 * NS_PER_MS)

/* `ruby app.rb & pausewatch record -p $!` can get here before Ruby has booted, or even run exec. */
static bool looks_started(const struct remote *remote)
{
	struct ruby_image image;

	if (remote_mapping_named(remote, "libjvm.so"))
		return jvm_is_reachable(remote->pid);

	CLEANUP(error_freep) struct error *err = ruby_image_find(remote, &image);

	return err ? err->code != ENOEXEC : image.booted;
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

static struct error *fall_back_on_probes(struct capture *capture, struct remote *remote,
					 const struct attach_options *options,
					 struct error *refusal)
{
	pid_t pid = remote->pid;
	CLEANUP(error_freep) struct error *err = probes_attach(capture, remote);

	if (err)
		return error_advise(refusal, "probes are no way either: %s", err->message);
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
	if (options->way == ATTACH_BY_PROBES)
		return probes_attach(capture, remote);
	if (remote_mapping_named(remote, "libjvm.so"))
		return jvm_attach(capture, remote, options);
	err = ruby_attach(capture, remote, options);
	if (err && err->code == EPERM && options->way == ATTACH_ANY_WAY && !options->sample_hz)
		return fall_back_on_probes(capture, remote, options, err);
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
