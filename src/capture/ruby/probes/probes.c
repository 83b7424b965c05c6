/* Records a Ruby through its USDT probes. Nothing is loaded into it, and it is never stopped. */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "capture/ruby/image.h"
#include "capture/ruby/method.h"
#include "capture/ruby/probes/pairing.h"
#include "os/procfs.h"
#include "probes.bpf.o.h"

struct probes {
	struct feed feed;
	struct timeline *timeline;
	struct remote remote;
	struct process process;
	struct probe_pairing pairing;
	struct bpf_object *object;
	struct bpf_link *links[PROBE_COUNT];
	struct ring_buffer *events;
	int maps_fd; /* It stays with the address space that it was opened on. */
};

static int take_event(void *context, void *data, size_t size)
{
	struct probes *probes = context;
	struct probe_event event;

	if (size >= sizeof(event)) {
		memcpy(&event, data, sizeof(event));
		int64_t ns = (int64_t)event.monotonic_ns - probes->timeline->zero_ns;

		if (ns >= probes->process.start_ns)
			probe_pairing_add(&probes->pairing, &event, ns);
	}
	return 0;
}

static void send_process(struct probes *probes)
{
	uint32_t key = 0;
	uint64_t dropped;

	if (!bpf_map_lookup_elem(bpf_object__find_map_fd_by_name(probes->object, "drops"), &key,
				 &dropped))
		probes->process.dropped_events = (int64_t)dropped;
	if (probes->pairing.saw_ractors)
		probes->process.capabilities |= HAS_LOCAL_HEAPS;
	probes->process.end_ns = timeline_now(probes->timeline);
	sink_send(probes->timeline->sink, EVENT_PROCESS, &probes->process);
}

static void end(struct probes *probes, enum process_ending ending)
{
	if (!probes->feed.running)
		return;
	probes->feed.running = NULL;
	ring_buffer__consume(probes->events);
	probe_pairing_finish(&probes->pairing);
	probes->process.ending = ending;
	send_process(probes);
	if (probes->pairing.saw_ractors)
		sink_warn(
			probes->timeline->sink, probes->process.id, "probes_and_ractors",
			"The program used Ractors, which probes cannot tell apart: a step of lazy "
			"sweeping counts under the latest collection of any of them. A global "
			"pause includes the wait for the others to stop, and its marking is in "
			"no phase.");
	if (probes->pairing.nested_sweep_ns)
		sink_note(probes->timeline->sink, probes->process.id, "phases_overlap",
			  "This Ruby starts sweeping between its mark probes, so %.3f ms count as "
			  "both mark and sweep. The pauses count that time once.",
			  (double)probes->pairing.nested_sweep_ns / NS_PER_MS);
}

static bool has_called_exec(const struct probes *probes)
{
	char byte;

	return pread(probes->maps_fd, &byte, 1, 0) == 0 &&
	       procfs_has_new_program(probes->remote.pid);
}

static void service(struct feed *feed)
{
	struct probes *probes = (struct probes *)feed;

	if (feed->running)
		ring_buffer__consume(probes->events);
	if (procfs_has_ended(probes->remote.pidfd))
		end(probes, ENDING_EXIT);
	else if (feed->running && has_called_exec(probes))
		end(probes, ENDING_EXEC);
}

static void checkpoint(struct feed *feed)
{
	struct probes *probes = (struct probes *)feed;

	if (!feed->running)
		return;
	send_process(probes);
	probe_pairing_checkpoint(&probes->pairing);
}

static void detach(struct feed *feed)
{
	end((struct probes *)feed, ENDING_DETACH);
}

static void destroy(struct feed *feed)
{
	struct probes *probes = (struct probes *)feed;

	for (size_t p = 0; p < PROBE_COUNT; p++)
		bpf_link__destroy(probes->links[p]);
	ring_buffer__free(probes->events);
	bpf_object__close(probes->object);
	closep(&probes->maps_fd);
	remote_deinit(&probes->remote);
	process_deinit(&probes->process);
	free(probes->pairing.threads.items);
	free(probes);
}

static const struct feed_type probes_type = {
	.service = service,
	.checkpoint = checkpoint,
	.can_sleep = feed_can_always_sleep,
	.detach = detach,
	.destroy = destroy,
};

/* Checked before BPF is loaded, so that nobody needs root to learn that there are no probes. */
static struct error *check_for_probes(const char *path)
{
	static const char note[] = "ruby\0gc__mark__begin";
	if (access(path, R_OK) != 0)
		return error_from_errno("cannot read its Ruby at %s", path);
	return file_is_elf_with(path, note, sizeof(note))
		       ? NULL
		       : error_new("this build of Ruby has no probes; use a Ruby configured with "
				   "--enable-dtrace, or --via agent on x86-64");
}

/* The mapping's own file is right even after an upgrade, but only root may open that. */
static struct error *find_ruby_file(const struct remote *remote, char **path)
{
	const struct mapping *ruby = remote_mapping_named(remote, "libruby");

	if (!ruby && remote->mappings.count &&
	    strstr(basename(remote->mappings.items->path), "ruby"))
		ruby = remote->mappings.items;
	if (!ruby)
		return error_coded(
			ENOEXEC, error_new("it is not a CRuby, which is all that probes work on"));
	*path = must_format("/proc/%d/map_files/%lx-%lx", remote->pid, ruby->start, ruby->end);
	if (access(*path, R_OK) != 0) {
		free(*path);
		*path = must_format("/proc/%d/root%s", remote->pid, ruby->path);
	}
	return check_for_probes(*path);
}

static bool has_sys_admin(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return syscall(SYS_capget, &header, sets) == 0 &&
	       sets[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective & CAP_TO_MASK(CAP_SYS_ADMIN);
}

/* CAP_BPF and CAP_PERFMON load the program, but current kernels refuse them a uprobe. */
static struct error *bpf_failure(const char *what)
{
	bool refused = errno == EPERM || errno == EACCES;
	struct error *err = error_from_errno("cannot %s", what);

	if (!refused)
		return error_advise(err, "probes need Linux 5.8 with BTF");
	if (has_sys_admin())
		return error_advise(err, "pausewatch has CAP_SYS_ADMIN, so look for a user "
					 "namespace, a seccomp filter or kernel lockdown");
	return error_advise(err,
			    "that needs BPF rights: run pausewatch as root, or with CAP_SYS_ADMIN");
}

static bool is_of_a_phase(const struct bpf_program *program)
{
	const char *name = bpf_program__name(program);

	return strcmp(name, "gc__enter") != 0 && strcmp(name, "gc__exit") != 0;
}

static struct error *place_probes(struct probes *probes, pid_t pid, const char *path)
{
	static const char pause_probe[] = "ruby\0gc__enter";
	struct bpf_program *program;
	size_t placed = 0;

	probes->pairing.has_pause_probes = file_is_elf_with(path, pause_probe, sizeof(pause_probe));
	libbpf_set_print(NULL);
	probes->object = bpf_object__open_mem(embedded_probes_bpf_o,
					      sizeof(embedded_probes_bpf_o) - 1, NULL);
	if (!probes->object || bpf_object__load(probes->object) != 0)
		return bpf_failure("load the BPF program");
	probes->events = ring_buffer__new(bpf_object__find_map_fd_by_name(probes->object, "events"),
					  take_event, probes, NULL);
	if (!probes->events)
		return bpf_failure("map the BPF buffer");
	for (program = bpf_object__next_program(probes->object, NULL); program;
	     program = bpf_object__next_program(probes->object, program)) {
		if (!probes->pairing.has_pause_probes && !is_of_a_phase(program))
			continue;
		probes->links[placed] = bpf_program__attach_usdt(program, pid, path, "ruby",
								 bpf_program__name(program), NULL);
		if (!probes->links[placed++])
			return bpf_failure("place its probes");
	}
	return NULL;
}

struct error *probes_attach(struct capture *capture, struct remote *remote)
{
	CLEANUP_FREE char *path = NULL;
	struct error *err = find_ruby_file(remote, &path);
	struct ruby_image image;

	if (err)
		return err;
	struct probes *probes = must_calloc(1, sizeof(*probes));
	CLEANUP_FREE char *maps = must_format("/proc/%d/maps", remote->pid);
	probes->maps_fd = open(maps, O_RDONLY | O_CLOEXEC);
	probes->remote.pidfd = -1;
	probes->timeline = capture_timeline(capture);
	if ((err = place_probes(probes, remote->pid, path))) {
		destroy(&probes->feed);
		return err;
	}

	error_free(ruby_image_find(remote, &image));
	probes->process = timeline_describe(probes->timeline, remote->pid, "ruby", "probes");
	probes->process.version = must_strdup(*image.version ? image.version : NULL);
	probes->process.description = must_strdup(*image.description ? image.description : NULL);
	probes->process.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_PHASES;
	timeline_announce(probes->timeline, &probes->process);
	sink_warn(probes->timeline->sink, probes->process.id, "probes_are_partial", "%s",
		  probes->pairing.has_pause_probes
			  ? "Probes cannot see kinds, causes, CPU time or forked children. "
			    "Compaction is in the pauses, but in neither phase."
			  : "Probes cannot see kinds, causes, CPU time, forked children, or the "
			    "steps of incremental marking, so major collections look cheaper than "
			    "they are.");
	probes->pairing.sink = probes->timeline->sink;
	probes->pairing.process = probes->process.id;
	probes->remote = *remote;
	*remote = (struct remote){ .pidfd = -1 };
	probes->feed = (struct feed){ &probes_type, &probes->process, true, NULL };
	capture_add_feed(capture, &probes->feed);
	capture_watch(capture, probes->remote.pidfd);
	capture_watch(capture, bpf_object__find_map_fd_by_name(probes->object, "events"));
	return NULL;
}
