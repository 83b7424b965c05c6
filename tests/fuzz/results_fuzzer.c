/* Saved results and ruby-bench's JSON, through to the comparison in each format. */
#include "compare/files/results_file.h"
#include "compare/files/ruby_bench.h"
#include "fuzz.h"
#include "output/comparison/comparison.h"
#include "output/comparison/ruby_bench.h"

static void compare(const struct results *results)
{
	CLEANUP(fclosep) FILE *nowhere = must(fopen("/dev/null", "we"));
	CLEANUP(comparison_deinit) struct comparison comparison = { 0 };

	comparison_init(&comparison, results, (struct comparison_options){ 0 });
	comparison_print(&(struct document){ .out = nowhere }, &comparison);
	comparison_print(&(struct document){ .out = nowhere, .details = true }, &comparison);
	json_decref(ruby_bench_json(results));
	comparison_print_csv(nowhere, &comparison);
	json_decref(comparison_json(&comparison));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	json_auto_t *root = json_loadb((const char *)data, size, 0, NULL);
	CLEANUP(results_deinit) struct results results = { 0 };
	struct error *err = NULL;

	/* As after an edit. With the checksum, every mutation would be refused. */
	json_object_del(root, "checksum");
	if (results_file_is(root))
		err = results_file_read(root, NULL, &results);
	else if (ruby_bench_is(root))
		err = ruby_bench_read(root, "fuzz", NULL, &results);
	if (!err && (results.runs.count || results.failures.count))
		compare(&results);
	error_free(err);
	return 0;
}
