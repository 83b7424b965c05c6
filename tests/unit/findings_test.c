#include "output/findings/findings.h"

#include "model/counter_names.h"
#include "test.h"

/* A run of 10 s with ten collections of 200 ms. Returns the setting advised first, or NULL. */
static char *advised(const char *runtime, const char *cause, const char *given)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	struct sink sink = summary_sink(summary);
	struct process process = process_new(1);

	process.runtime = runtime;
	process.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS;
	process.start_ns = 0;
	process.end_ns = 10 * NS_PER_S;
	sink_send(sink, EVENT_PROCESS, &process);
	sink_send(sink, EVENT_COUNTER,
		  &(struct counter){ 1, UNMEASURED, COUNTER_SETTING, UNMEASURED, given });
	for (int64_t id = 1; id <= 10; id++) {
		struct collection collection = collection_new(1, id);
		struct pause pause = pause_new(1);

		pause.kind = collection.kind = GC_KIND_MINOR;
		pause.start_ns = collection.start_ns = (id - 1) * NS_PER_S;
		pause.paused.wall_ns = collection.paused.wall_ns = 200 * NS_PER_MS;
		collection.cause = cause;
		sink_send(sink, EVENT_PAUSE, &pause);
		sink_send(sink, EVENT_COLLECTION, &collection);
	}
	summary_finish(summary);

	CLEANUP(findings_deinit) struct findings findings = findings_find(summary);
	const struct strings *settings = &findings.items[0].settings;
	return settings->count ? must_strdup(settings->items[0]) : NULL;
}

static void advice_never_lowers_or_repeats_a_setting_in_force(void **)
{
	static const struct {
		const char *runtime, *cause, *given, *expected;
	} cases[] = {
		{ "ghc", NULL, "-A1m", "-A64m" },
		{ "ghc", NULL, "-AL128m", "-A64m" },
		{ "ghc", NULL, "-A128m", "-A512m" },
		{ "jvm", "Metadata GC Threshold", "-Xmx1g", "-XX:MetaspaceSize=256m" },
		{ "jvm", "Metadata GC Threshold", "-XX:MetaspaceSize=1g",
		  "-XX:MetaspaceSize=2048m" },
		{ "jvm", "G1 Humongous Allocation", "-XX:G1HeapRegionSize=1m",
		  "-XX:G1HeapRegionSize=4m" },
		{ "jvm", "G1 Humongous Allocation", "-XX:G1HeapRegionSize=32m", "no setting" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CLEANUP_FREE char *setting =
			advised(cases[i].runtime, cases[i].cause, cases[i].given);

		assert_string_equal(setting ?: "no setting", cases[i].expected);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(advice_never_lowers_or_repeats_a_setting_in_force),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
