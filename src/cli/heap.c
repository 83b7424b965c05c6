#include "output/heap/heap.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/quantity.h"
#include "capture/snapshot.h"
#include "cli/cli.h"
#include "cli/destination.h"
#include "input/heap/heap_file.h"
#include "input/input.h"
#include "os/memory_room.h"
#include "os/procfs.h"

#define HEAP_FORMAT_NAMES "text|markdown|json|html"
#define DEFAULT_TIMEOUT_NS (60 * NS_PER_S)

/* In the order of HEAP_FORMAT_NAMES. */
enum heap_output { HEAP_TEXT, HEAP_MARKDOWN, HEAP_JSON, HEAP_HTML };
enum { OPTION_AFTER = 256, OPTION_DETAILS, OPTION_TIMEOUT, OPTION_MAX_MEMORY };

struct heap_options {
	pid_t pid;
	const char *snapshot_path, *files[HEAP_MOST_SNAPSHOTS];
	size_t file_count;
	int64_t after_ns;
	struct snapshot_limits limits;
	enum heap_output output;
	bool details;
};

static const struct argp_option options[] = {
	{ "pid", 'p', "PID", 0, "Take a snapshot of this running CRuby", 0 },
	{ "after", OPTION_AFTER, "TIME", 0, "Take a second snapshot TIME later, and show what grew",
	  0 },
	{ "output", 'o', "FILE", 0, "Save the snapshots in this file", 0 },
	{ "format", 'f', HEAP_FORMAT_NAMES, 0, "The default is text", 0 },
	{ "details", OPTION_DETAILS, NULL, 0, "List more holders, and the classes of each", 0 },
	{ "timeout", OPTION_TIMEOUT, "TIME", 0,
	  "Abandon a snapshot that takes longer (default: 60s)", 0 },
	{ "max-memory", OPTION_MAX_MEMORY, "SIZE", 0,
	  "Abandon a snapshot that needs more extra memory (default: half of the available memory)",
	  0 },
	{ 0 },
};

static void check_options(struct heap_options *chosen, const struct argp_state *state)
{
	if (!chosen->pid == !chosen->file_count)
		argp_error(state, "name either a process with -p, or one or two files");
	if (!chosen->pid && chosen->snapshot_path)
		argp_error(state,
			   "-o saves a new snapshot, so it needs -p; use > to save the report");
	if (!chosen->pid &&
	    (chosen->after_ns || chosen->limits.timeout_ns || chosen->limits.memory_bytes))
		argp_error(state, "--after, --timeout and --max-memory need -p");
	if (chosen->snapshot_path &&
	    (!strcmp(chosen->snapshot_path, "-") || file_is_stream(chosen->snapshot_path)))
		argp_error(state, "-o takes the name of a regular file");
	chosen->limits.timeout_ns = chosen->limits.timeout_ns ?: DEFAULT_TIMEOUT_NS;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct heap_options *chosen = state->input;

	switch (key) {
	case 'p':
		chosen->pid = (pid_t)cli_integer(state, "--pid", text, 1, INT32_MAX);
		return 0;
	case 'o':
		chosen->snapshot_path = text;
		return 0;
	case 'f':
		chosen->output =
			(enum heap_output)cli_choice(state, "--format", text, HEAP_FORMAT_NAMES);
		return 0;
	case OPTION_AFTER:
		chosen->after_ns = cli_duration(state, "--after", text);
		return 0;
	case OPTION_DETAILS:
		chosen->details = true;
		return 0;
	case OPTION_TIMEOUT:
		chosen->limits.timeout_ns = cli_duration(state, "--timeout", text);
		return 0;
	case OPTION_MAX_MEMORY:
		if (!quantity_size(text, &chosen->limits.memory_bytes) ||
		    chosen->limits.memory_bytes <= 0)
			argp_error(state, "--max-memory takes a size such as 500M, not '%s'", text);
		return 0;
	case ARGP_KEY_ARG:
		if (chosen->file_count == HEAP_MOST_SNAPSHOTS)
			argp_error(state, "name one file, or an earlier and a later one");
		else
			chosen->files[chosen->file_count++] = text;
		return 0;
	case ARGP_KEY_END:
		check_options(chosen, state);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "-p PID\nFILE [LATER_FILE]",
	.doc = "Show what holds the memory of a running CRuby, or what grew. A FILE is a saved "
	       "snapshot, the output of ObjectSpace.dump_all, or GHC's .hp file or eventlog.\v"
	       "Example:\n  pausewatch heap -p 4242 --after 60s",
};

struct heaps {
	struct holders holders;
	struct heap_bands bands;
};

static void heaps_deinit(struct heaps *heaps)
{
	holders_deinit(&heaps->holders);
	heap_bands_deinit(&heaps->bands);
}

static struct error *take_graph(void *holders, struct heap_graph *graph)
{
	if (((struct holders *)holders)->snapshot_count == HEAP_MOST_SNAPSHOTS)
		return error_new(
			"that makes more than two snapshots; a file from --after holds two, so "
			"name it alone");
	holders_add(holders, graph);
	return NULL;
}

static struct error *read_heaps(struct heaps *heaps, int fd)
{
	return heap_file_read(fd,
			      (struct heap_receiver){ take_graph, &heaps->holders, &heaps->bands });
}

static struct error *read_files(const struct heap_options *chosen, struct heaps *heaps)
{
	for (size_t i = 0; i < chosen->file_count; i++) {
		CLEANUP(input_closep) struct input *input = NULL;
		struct error *err = input_open(chosen->files[i], &input);

		if (err || (err = error_wrap(read_heaps(heaps, input_fd(input)), "cannot read %s",
					     chosen->files[i])))
			return err;
		if (heaps->bands.samples && chosen->file_count > 1)
			return error_new("%s is a heap profile, which already shows growth over "
					 "time; name it alone",
					 chosen->files[i]);
	}
	return NULL;
}

/* First waits until --after has passed since the start, or until the process ends. */
static struct error *take_later_snapshot(const struct heap_options *chosen, struct remote *remote,
					 int64_t start_ns, int fd)
{
	int64_t left_ns;

	cli_say("took the first snapshot; the second follows %s after it",
		label_duration(chosen->after_ns).text);
	while ((left_ns = start_ns + chosen->after_ns - monotonic_ns()) > 0 &&
	       !procfs_has_ended(remote->pidfd))
		usleep((useconds_t)(measure_min(left_ns, 100 * NS_PER_MS) / NS_PER_US));
	return error_wrap(snapshot_take(remote, chosen->limits, fd),
			  "cannot take the second snapshot of process %d", chosen->pid);
}

/* If only the second snapshot fails, the first is still saved and shown, and *late_err is set. */
static struct error *take_snapshots(const struct heap_options *chosen, struct heaps *heaps,
				    struct error **late_err)
{
	CLEANUP(staged_file_deinit) struct staged_file file = { 0 };
	struct error *err =
		chosen->snapshot_path ? staged_file_open(&file, chosen->snapshot_path) : NULL;

	if (err)
		return err;

	CLEANUP_CLOSE int fd = file.out ? dup(fileno(file.out)) : file_open_scratch();
	if (fd < 0)
		return error_from_errno("cannot write in %s", file_scratch_directory());

	CLEANUP(remote_deinit) struct remote remote;
	int64_t start_ns = monotonic_ns();
	memory_sacrifice_first(getpid());
	if ((err = remote_init(&remote, chosen->pid) ?: snapshot_take(&remote, chosen->limits, fd)))
		return error_wrap(err, "cannot take a snapshot of process %d", chosen->pid);
	if (chosen->after_ns)
		*late_err = take_later_snapshot(chosen, &remote, start_ns, fd);
	if (file.out && (err = staged_file_commit(&file)))
		return err;
	return error_wrap(read_heaps(heaps, fd), "cannot read the snapshot");
}

static struct error *show(const struct heap_options *chosen, const struct heaps *heaps)
{
	CLEANUP(heap_ranking_deinit)
	struct heap_ranking ranking = heaps->bands.samples ? heap_rank_bands(&heaps->bands)
							   : heap_rank_holders(&heaps->holders);
	struct document document = document_on(stdout, chosen->output == HEAP_MARKDOWN);

	document.details = chosen->details;
	if (chosen->output == HEAP_JSON)
		json_print(stdout, heap_json(&ranking));
	else if (chosen->output == HEAP_HTML)
		heap_print_html(stdout, &ranking);
	else
		heap_print(&document, &ranking);
	return destination_close(&(struct destination){ .out = stdout }, NULL);
}

int command_heap(int argc, char **argv)
{
	CLEANUP(heaps_deinit) struct heaps heaps = { 0 };
	struct heap_options chosen = { 0 };
	struct error *late_err = NULL;

	argp_parse(&parser, argc, argv, 0, NULL, &chosen);

	struct error *err = chosen.pid ? take_snapshots(&chosen, &heaps, &late_err)
				       : read_files(&chosen, &heaps);
	int status = cli_finish(err ?: show(&chosen, &heaps));
	return cli_finish(late_err) ?: status;
}
