/*
 * How one runtime is recorded. Each has a folder here that fills in this struct,
 * and a row in table.c. A member that is NULL or false means that the runtime lacks that way in.
 */
#pragma once

#include "capture/attach.h"
#include "capture/rings/decoder.h"
#include "capture/snapshot.h"
#include "os/spawn.h"

struct capture_method {
	const char *runtime; /* Its name in src/runtimes, and in its agent's hello. */

	/* The file that a command runs is this runtime, so no other is instrumented. */
	bool (*is_program)(const char *path);
	/* It reaches the processes that a command starts, so it serves for unknown programs too. */
	bool reaches_descendants;
	/* Changes the command. `program` is the file that it runs, or NULL if none was found. */
	struct error *(*instrument)(struct capture *capture, struct command *command,
				    const char *program);

	/* The process runs it. The last row that can attach has none, and gets all the rest. */
	bool (*is_in)(const struct remote *remote);
	/* False while the process may yet become ready for an attach. */
	bool (*has_started)(const struct remote *remote);
	/*
	 * Each may take over *remote if it succeeds. The code is EPERM if ptrace is refused, and
	 * ENOTSUP if this processor is not supported.
	 */
	struct error *(*attach)(struct capture *capture, struct remote *remote,
				const struct attach_options *options);
	struct error *(*attach_by_probes)(struct capture *capture, struct remote *remote);

	/* Appends a snapshot of the heap to the file. Without it, `heap_tool` says what to use. */
	struct error *(*take_snapshot)(struct remote *remote, const struct snapshot_limits *limits,
				       struct snapshot_file *file);
	const char *heap_tool;

	/* It has an agent, which finds the recorder and its request in the environment. */
	bool has_agent;
	/* Its collections come from a log, and its agent only adds samples to that process. */
	bool agent_joins_log;
	/* For the records that only its agent sends. */
	const struct decoder_type *decoder;
};

/* In the order in which they are tried, followed by NULL. */
extern const struct capture_method *const capture_methods[];

/* Never NULL: an unknown runtime gets a method with no members. */
const struct capture_method *capture_method_named(const char *runtime);
