#include "compare/files/compared_files.h"

#include "compare/files/results_file.h"
#include "compare/files/results_json.h"
#include "compare/files/ruby_bench.h"
#include "compare/recorded_run.h"
#include "input/input.h"

static struct error *add_events(struct input *input, const char *side, struct results *results)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	struct error *err = input_read_events(input, ALL_TIMES, summary_sink(summary));

	if (err)
		return err;
	summary_finish(summary);
	if (!summary_process_count(summary))
		return error_new("no supported runtime showed up in it; `pausewatch report` on it "
				 "says more");
	recorded_runs_add(summary, side, results);
	return NULL;
}

static struct error *add_input(struct input *input, const char *path, const char *set,
			       struct results *results)
{
	json_auto_t *root = NULL;

	if (!input_is_json(input))
		return add_events(input, set ?: path, results);

	struct error *err = results_json_load(input_fd(input), &root);
	if (err)
		return err;
	if (results_file_is(root))
		return results_file_read(root, set, results);
	return ruby_bench_read(root, path, set, results);
}

/*
 * Refuses a file that is given twice: its runs would count as independent, and narrow the interval.
 */
static struct error *check_for_repeats(const struct compared_files *files, uint64_t *fingerprints,
				       size_t index, struct input *input)
{
	size_t first = index >= files->baseline_count ? files->baseline_count : 0;

	fingerprints[index] = input_fingerprint(input);
	if (!files->baseline_count && !input_is_json(input))
		return NULL;
	for (size_t earlier = first; earlier < index; earlier++)
		if (fingerprints[earlier] == fingerprints[index])
			return error_new("it has the same content as %s, and cannot count twice",
					 files->paths.items[earlier]);
	return NULL;
}

struct error *compared_files_read(const struct compared_files *files, struct results *results)
{
	CLEANUP_FREE uint64_t *fingerprints =
		must_calloc(files->paths.count, sizeof(*fingerprints));

	for (size_t i = 0; i < files->paths.count; i++) {
		CLEANUP(input_closep) struct input *input = NULL;
		const char *path = files->paths.items[i];
		const char *set = i < files->baseline_count ? "baseline" : "candidate";
		struct error *err = input_open(path, &input);

		if (err)
			return err;
		err = check_for_repeats(files, fingerprints, i, input);
		if (!err)
			err = add_input(input, path, files->baseline_count ? set : NULL, results);
		if (err)
			return error_wrap(err, "cannot read %s", path);
	}
	if (!results->runs.count && !results->failures.count)
		return error_new("the files hold no measurement");
	return NULL;
}
