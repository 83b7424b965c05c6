#include "output/profile/annotate.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/profile/app.h"
#include "base/json.h"
#include "base/source_file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/reading.h"
#include "cli/weight_option.h"

struct annotate_options {
	struct reading reading; /* Its paths are the recording, then each SOURCE. */
	struct strings directories;
	struct annotation annotation;
	bool json, has_weight;
	size_t top; /* 0 for all lines. */
};

enum {
	OPTION_BY = 0x100,
	OPTION_TOTAL,
	OPTION_THRESHOLD,
	OPTION_SOURCE_DIR,
	OPTION_TOP,
	OPTION_REQUEST,
	OPTION_APP
};

#define TOP_CONTEXT 2

/* The texts of --by are filled in when the command starts. */
static struct argp_option options[] = {
	{ "by", OPTION_BY, NULL, 0, NULL, 0 },
	{ "top", OPTION_TOP, "N", 0, "Show only the N hottest lines, with a few lines around each",
	  0 },
	{ "app", OPTION_APP, "FOLDER", 0, APP_OPTION_HELP, 0 },
	{ "request", OPTION_REQUEST, "NAME", 0,
	  "Count only the samples taken in requests named NAME", 0 },
	{ "total", OPTION_TOTAL, NULL, 0, "Include what each line calls", 0 },
	{ "context", 'C', "N", 0, "Show only the lines that have samples, with N lines around each",
	  0 },
	{ "threshold", OPTION_THRESHOLD, "PERCENT", 0,
	  "Leave out files with a smaller share; with --context, lines too", 0 },
	{ "source-dir", OPTION_SOURCE_DIR, "DIR", 0,
	  "Look in DIR for source that the recording lacks; may be repeated", 0 },
	{ "format", 'f', "text|json", 0, "The default is text", 0 },
	{ 0 },
};

static double parse_percent(const struct argp_state *state, const char *text)
{
	char *end;
	double percent = strtod(text, &end);

	if (end == text || end[*end == '%'] || !(percent >= 0 && percent <= 100))
		argp_error(state, "--threshold takes a percentage from 0 to 100, not '%s'", text);
	return percent;
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
	struct annotate_options *chosen = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &chosen->reading;
		return 0;
	case OPTION_BY:
		chosen->annotation.order.weight = weight_option_parse(state, text);
		chosen->has_weight = true;
		return 0;
	case OPTION_TOP:
		chosen->top = (size_t)cli_integer(state, "--top", text, 1, INT32_MAX);
		return 0;
	case OPTION_APP:
		chosen->reading.app = text;
		return 0;
	case OPTION_REQUEST:
		chosen->reading.request = text;
		return 0;
	case ARGP_KEY_END:
		if (chosen->reading.request &&
		    weight_types[chosen->annotation.order.weight].is_snapshot)
			argp_error(state,
				   "retained memory cannot be split by request; use --by bytes");
		return 0;
	case OPTION_TOTAL:
		chosen->annotation.order.total = true;
		return 0;
	case 'C':
		chosen->annotation.context = cli_integer(state, "--context", text, 0, INT32_MAX);
		return 0;
	case OPTION_THRESHOLD:
		chosen->annotation.threshold = parse_percent(state, text);
		return 0;
	case OPTION_SOURCE_DIR:
		cli_source_directory(state, text, &chosen->directories);
		return 0;
	case 'f':
		chosen->json = cli_choice(state, "--format", text, "text|json");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp parser = {
	.options = options,
	.parser = parse_option,
	.args_doc = "[FILE [SOURCE...]]",
	.doc = "Show source files with the CPU time, GC time or allocations of each line, from a "
	       "recording made with `record --lines` or `record --allocations` "
	       "(default: " DEFAULT_RECORDING ").\v"
	       "Example:\n  pausewatch annotate --by gc --top 20 --app .",
	.children = (const struct argp_child[]){ { .argp = &reading_parser }, { 0 } },
};

static const char *without_leading_dot(const char *path)
{
	return text_starts_with(path, "./") ? path + 2 : path;
}

static bool path_ends_with(const char *path, const char *ending)
{
	CLEANUP_FREE char *components = must_format("/%s", ending);

	return text_equal(path, ending) || text_ends_with(path, components);
}

/* From the worst to the best. Only the files with a SOURCE's best match are shown. */
enum match { MATCH_NONE, MATCH_FOLDER_ENDING, MATCH_FOLDER, MATCH_ENDING, MATCH_WHOLE };

/* `real` is the folder's absolute path, or NULL if this machine has no such folder. */
static enum match match_folder(const char *name, const char *typed, const char *real)
{
	CLEANUP_FREE char *folder = must_strdup(typed);
	CLEANUP_FREE char *real_name = realpath(name, NULL);

	for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/'; end--)
		folder[end - 1] = '\0';
	if (path_below(name, folder) ||
	    (real && (path_below(name, real) || (real_name && path_below(real_name, real)))))
		return MATCH_FOLDER;

	/* A JVM names a file from the root of its source tree. */
	CLEANUP_FREE char *under_root = must_format("%s/%s", folder, name);
	CLEANUP_FREE char *components = must_format("/%s/", folder);
	if (*name != '/' && access(under_root, F_OK) == 0)
		return MATCH_FOLDER;
	return strstr(name, components) ? MATCH_FOLDER_ENDING : MATCH_NONE;
}

static enum match match_source(const struct profile_file *file, const char *source)
{
	CLEANUP_FREE char *real = realpath(source, NULL);
	const char *name = without_leading_dot(file->name), *typed = without_leading_dot(source);

	if (text_equal(name, typed) || text_equal(name, real))
		return MATCH_WHOLE;
	if (path_ends_with(name, typed) || path_ends_with(real ?: typed, name))
		return MATCH_ENDING;
	return *source ? match_folder(name, *typed ? typed : ".", real) : MATCH_NONE;
}

/* Takes the path, which may be NULL. */
static void supply_text(struct annotated_file *entry, char *path)
{
	if (!path || entry->file->text || entry->local_text) {
		free(path);
		return;
	}
	free(entry->local_path);
	entry->local_path = path;
	entry->local_text = source_file_read(AT_FDCWD, path);
}

/* For each file of the ranking that the SOURCE names, fills the entry with the same index. */
static struct error *choose_source(const struct ranking *files, const char *source,
				   struct annotated_file *entries)
{
	size_t matches[MATCH_WHOLE + 1] = { 0 };

	ARRAY_FOR_EACH(file, *files)
		matches[match_source(*file, source)]++;

	enum match best = MATCH_WHOLE;
	while (best != MATCH_NONE && !matches[best])
		best--;
	if (best == MATCH_NONE)
		return error_new("no sample is in %s; leave it out to see the files that have some",
				 source);
	for (size_t i = 0; i < files->count; i++) {
		if (match_source(files->items[i], source) != best)
			continue;
		entries[i].file = files->items[i];
		/* Of several files with the same ending, the text could be any one's. */
		if (best == MATCH_WHOLE || (best == MATCH_ENDING && matches[best] == 1))
			supply_text(&entries[i], must_strdup(source));
	}
	return NULL;
}

static struct error *choose_files(struct annotate_options *chosen)
{
	const struct strings *paths = &chosen->reading.paths;
	struct annotation *annotation = &chosen->annotation;
	struct ranking files = profile_rank(summary_profile(annotation->summary), PROFILE_FILES,
					    annotation->order);
	CLEANUP_FREE struct annotated_file *entries =
		must_calloc(files.count + 1, sizeof(*entries));
	struct error *err = NULL;

	for (size_t i = 1; i < paths->count && !err; i++)
		err = choose_source(&files, paths->items[i], entries);
	for (size_t i = 0; i < files.count; i++) {
		if (paths->count == 1)
			entries[i].file = files.items[i];
		if (!entries[i].file)
			continue;
		supply_text(&entries[i],
			    source_directories_find(&chosen->directories, entries[i].file->name));
		*ARRAY_PUSH(annotation->files) = entries[i];
	}
	free(files.items);
	return err;
}

static struct error *write_annotation(void *context, FILE *out)
{
	struct annotate_options *chosen = context;
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	struct document document = document_on(out, false);
	struct reading recording = chosen->reading;

	recording.paths.count = 1;
	chosen->annotation.summary = summary;
	struct error *err = reading_summarise(&recording, summary, (struct fan_out){ 0 });
	if (!err && !chosen->has_weight)
		chosen->annotation.order.weight = weight_option_default(summary_profile(summary));
	if (!err)
		err = weight_option_require(reading_name(&recording), summary_profile(summary),
					    chosen->annotation.order.weight);
	if (err || (err = choose_files(chosen)))
		return err;
	if (chosen->top)
		annotation_keep_top(&chosen->annotation, chosen->top);
	if (chosen->top && !measured(chosen->annotation.context))
		chosen->annotation.context = TOP_CONTEXT;
	if (chosen->json)
		json_print(out, annotation_json(&chosen->annotation));
	else
		annotation_print(&document, &chosen->annotation);
	return NULL;
}

int command_annotate(int argc, char **argv)
{
	struct annotate_options chosen = { .annotation = { .context = UNMEASURED,
							   .order.weight = DEFAULT_WEIGHT } };
	CLEANUP_FREE char *by_help = weight_option_help("Show");

	options[0].arg = weight_option_names();
	options[0].doc = by_help;
	argp_parse(&parser, argc, argv, 0, NULL, &chosen);
	int status = reading_deliver(&chosen.reading, write_annotation, &chosen);
	ARRAY_FOR_EACH(entry, chosen.annotation.files) {
		free(entry->local_path);
		free(entry->local_text);
	}
	free(chosen.annotation.files.items);
	strings_clear(&chosen.directories);
	return status;
}
