/* The facts in src/runtimes, against each other and against what the real runtimes say. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "runtimes/setting.h"
#include "runtimes/tuning.h"
#include "test.h"

#define WORKLOADS FIXTURES "/../workloads"

#define FOR_EACH_SETTING(setting, runtime) \
	for (const struct gc_setting *setting = (runtime)->settings; \
	     (setting) < (runtime)->settings + (runtime)->setting_count; (setting)++)

/* What a shell command prints on both streams, without its last line end. It must succeed. */
PRINTF_LIKE(1) static char *output_of(const char *format, ...)
{
	char *text = NULL;
	size_t size = 0;
	va_list args;

	va_start(args, format);
	CLEANUP_FREE char *command = must_vformat(format, args);
	va_end(args);
	CLEANUP_FREE char *merged = must_format("exec 2>&1; %s", command);
	FILE *output = must(popen(merged, "r")); /* NOLINT(cert-env33-c) */

	if (getdelim(&text, &size, '\0', output) <= 0) {
		free(text);
		text = must_strdup("");
	}
	if (pclose(output) != 0)
		fail_msg("%s: %s", command, text);
	if (text_ends_with(text, "\n"))
		text[strlen(text) - 1] = '\0';
	return text;
}

/* The system's program, and those that the variable lists. */
static struct strings programs(const char *usual, const char *variable)
{
	CLEANUP_FREE char *list = must_format("%s:%s", usual, getenv(variable) ?: "");
	struct strings found = { 0 };
	char *rest;

	for (char *path = strtok_r(list, ":", &rest); path; path = strtok_r(NULL, ":", &rest))
		strings_add(&found, path);
	return found;
}

/* The number after the first `mark` that follows the setting's name as a word. */
static double number_after(const char *text, const struct gc_setting *setting, const char *mark)
{
	size_t length = strlen(setting->name);

	for (const char *at = text; (at = strstr(at, setting->name)); at++) {
		const char *value = strstr(at + length, mark);

		if (!value || (at > text && !strchr(" \n", at[-1])) || !strchr(" =", at[length]))
			continue;
		value += strlen(mark);
		return text_starts_with(value, "true") ? 1 : strtod(value, NULL);
	}
	return NAN;
}

static void expect_number(const struct gc_setting *setting, double theirs, double ours)
{
	if (!(fabs(theirs - ours) < 1e-6))
		fail_msg("%s: the runtime says %f, and we say %f", setting->name, theirs, ours);
}

static void expect_default(const char *listing, const struct gc_setting *setting)
{
	if (!isnan(setting->default_value))
		expect_number(setting, number_after(listing, setting, "= "),
			      setting->default_value);
}

/* A value in range that is not the default. */
static double trial_value(const struct gc_setting *setting)
{
	if (setting->unit == SETTING_SWITCH)
		return 1;
	if (setting->unit == SETTING_BYTES)
		return 8 * MIB;
	if (setting->unit >= SETTING_SECONDS)
		return setting->default_value * 1.25;
	return isnan(setting->default_value) ? 1 : setting->default_value + 1;
}

static void rows_agree_with_each_other(void **)
{
	for (const struct runtime *const *runtime = runtimes; *runtime; runtime++) {
		assert_ptr_equal(runtime_named((*runtime)->name), *runtime);
		FOR_EACH_SETTING(setting, *runtime) {
			double usual = setting->default_value;
			const char *first = setting->since ?: "0";

			assert_ptr_equal(runtime_find_setting(*runtime, first, setting->name),
					 setting);
			assert_true(setting_accepts(setting, usual) || isnan(usual) || usual == 0);
			assert_true(setting_accepts(setting, trial_value(setting)));
		}
	}
	assert_null(runtime_named("cobol")->name);
	assert_null(runtime_named(NULL)->name);
}

/* A hint may stand for several settings, as in "A_{0..4}_B" or "A, ..._MAX". */
static void a_hint_names_a_setting_of_that_version(void **)
{
	static const char *const versions[] = { "3.1.2", "3.2.9", "3.3.0", "4.0.6", "4.1.0" };
	const struct runtime *ruby = runtime_named("ruby");

	for (size_t i = 0; i < ruby->cause_count * ARRAY_SIZE(versions); i++) {
		const struct cause *cause = &ruby->causes[i / ARRAY_SIZE(versions)];
		struct process process = { .runtime = "ruby",
					   .version = versions[i % ARRAY_SIZE(versions)] };
		const char *hint = cause_explain(&process, cause->name).setting;
		bool found = false;

		FOR_EACH_SETTING(setting, ruby)
			found |= hint && !strncmp(setting->name, hint, strcspn(hint, "{,")) &&
				 setting_applies(setting, process.version);
		assert_int_equal(found, !cause->is_explicit);
	}
}

/* `ruby -w` echoes each variable that it reads, with its default, and says if it is ignored. */
static char *ruby_echo(const char *ruby, const struct gc_setting *setting, double value)
{
	CLEANUP_FREE char *assignment = setting_spell(setting, value);

	return output_of("%s '%s' -w --disable-gems -e 0", assignment, ruby);
}

static void check_ruby_setting(const char *ruby, const char *version,
			       const struct gc_setting *setting)
{
	CLEANUP_FREE char *echo = ruby_echo(ruby, setting, trial_value(setting));

	if (!runtime_find_setting(runtime_named("ruby"), version, setting->name))
		assert_null(strstr(echo, "default value"));
	if (!setting_applies(setting, version))
		return;
	assert_null(strstr(echo, "ignored"));
	expect_number(setting, number_after(echo, setting, "="), trial_value(setting));
	expect_number(setting, number_after(echo, setting, "default value: "),
		      setting->default_value);

	double step = setting->unit < SETTING_SECONDS ? 1 : 0.01;
	double most = setting->most != 0 ? setting->most : trial_value(setting);
	double edges[] = { setting->least - step, setting->least, setting->least + step, most,
			   most + step };
	/* Below these least values Ruby does not ignore the setting: it may crash. */
	bool may_crash = setting->least > 1 || text_ends_with(setting->name, "MIN_RATIO");
	for (size_t i = may_crash; i < ARRAY_SIZE(edges); i++) {
		CLEANUP_FREE char *reply = ruby_echo(ruby, setting, edges[i]);

		if (setting_accepts(setting, edges[i]) != !strstr(reply, "ignored"))
			fail_msg("Ruby %s: %s", version, reply);
	}
}

static void ruby_has_these_variables_defaults_and_ranges(void **)
{
	CLEANUP(strings_clear) struct strings rubies = programs("ruby", "PAUSEWATCH_TEST_RUBIES");

	ARRAY_FOR_EACH(ruby, rubies) {
		CLEANUP_FREE char *version =
			output_of("'%s' --disable-gems -e 'puts RUBY_VERSION'", *ruby);

		FOR_EACH_SETTING(setting, runtime_named("ruby"))
			if (text_starts_with(setting->name, "RUBY_"))
				check_ruby_setting(*ruby, version, setting);
	}
}

static void a_variable_is_read_as_ruby_reads_it(void **)
{
	static const char *const texts[] = { "70000000", "64M", "65536k", "1G", "0x4000000" };
	struct observation seen = { .runtime = runtime_named("ruby") };
	const struct gc_setting *setting =
		runtime_find_setting(seen.runtime, NULL, "RUBY_GC_MALLOC_LIMIT_MAX");

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		CLEANUP_FREE char *echo =
			output_of("%s=%s ruby -w --disable-gems -e 0", setting->name, texts[i]);

		strings_take(&seen.environment, must_format("%s=%s", setting->name, texts[i]));
		expect_number(setting, number_after(echo, setting, "="),
			      observed_setting(&seen, setting->name));
	}
	assert_true(isnan(setting_parse(setting, "64MB")));
	assert_true(isnan(setting_parse(setting, "")));
	observation_deinit(&seen);
}

static bool tune_sets_max_heap(const struct observation *seen)
{
	const struct tuning_method *method = seen->runtime->tuning;
	CLEANUP(choices_deinit) struct choices choices = { 0 };
	bool found = false;

	for (size_t i = 0; i < method->lever_count; i++)
		method->levers[i].derive(seen, 1, &choices);
	ARRAY_FOR_EACH(choice, choices)
		found |= text_equal(choice->name, "MaxHeapSize");
	return found;
}

static void tune_never_lowers_the_heap_limit_that_is_in_force(void **)
{
	CLEANUP(observation_deinit)
	struct observation seen = { .runtime = runtime_named("jvm"), .heap_bytes = 500 * MIB };

	strings_add(&seen.words, "-Xmx256m");
	assert_true(tune_sets_max_heap(&seen));
	strings_add(&seen.environment, "_JAVA_OPTIONS=-Xmx4g");
	assert_false(tune_sets_max_heap(&seen));
}

static void check_java(const char *java)
{
	CLEANUP_FREE char *version = output_of("'%s' -fullversion 2>&1 | cut -d'\"' -f2", java);
	CLEANUP_FREE char *usual =
		output_of("'%s' -XX:+UseG1GC -XX:+PrintFlagsFinal -version", java);
	CLEANUP_FREE char *ranges = output_of("'%s' -XX:+PrintFlagsRanges -version", java);

	FOR_EACH_SETTING(setting, runtime_named("jvm")) {
		if (!setting_applies(setting, version))
			continue;
		expect_default(usual, setting);
		if (setting->most != 0)
			expect_number(setting, number_after(ranges, setting, "..."), setting->most);
		/* Some vendors list this flag and leave the collector out. */
		if (text_equal(setting->name, "UseShenandoahGC"))
			continue;

		CLEANUP_FREE char *flag = setting_spell(setting, trial_value(setting));
		CLEANUP_FREE char *changed = output_of(
			"'%s' %s %s -XX:+PrintFlagsFinal -version", java,
			text_starts_with(setting->name, "Use") ? "" : "-XX:+UseG1GC", flag);
		assert_null(strstr(changed, "warning"));
		expect_number(setting, number_after(changed, setting, "= "), trial_value(setting));
	}
}

static void the_jvm_has_these_flags_defaults_and_limits(void **)
{
	CLEANUP(strings_clear) struct strings javas = programs("java", "PAUSEWATCH_TEST_JAVAS");

	ARRAY_FOR_EACH(java, javas)
		check_java(*java);
}

/* GcFlags.hs prints "NAME = VALUE" for the settings in force. */
static void ghc_has_these_flags_and_defaults(void **state)
{
	const char *folder = *state;
	CLEANUP_FREE char *version = output_of("ghc --numeric-version");
	CLEANUP_FREE char *usual = output_of(
		"cd '%s' && ghc -v0 -threaded -rtsopts -outputdir . -o program '%s' && ./program",
		folder, WORKLOADS "/GcFlags.hs");

	FOR_EACH_SETTING(setting, runtime_named("ghc")) {
		if (!setting_applies(setting, version))
			continue;

		CLEANUP_FREE char *given = setting_spell(setting, trial_value(setting));
		CLEANUP_FREE char *changed = output_of("GHCRTS=%s '%s/program'", given, folder);
		/* GHC.RTS.Flags does not show this one, but an unknown flag fails the run. */
		if (text_equal(setting->name, "--nonmoving-gc"))
			continue;
		expect_default(usual, setting);
		expect_number(setting, number_after(changed, setting, "= "), trial_value(setting));
	}
}

static int make_folder(void **folder)
{
	*folder = output_of("mktemp -d");
	return 0;
}

static int remove_folder(void **folder)
{
	free(output_of("rm -r '%s'", (char *)*folder));
	free(*folder);
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rows_agree_with_each_other),
		cmocka_unit_test(a_hint_names_a_setting_of_that_version),
		cmocka_unit_test(ruby_has_these_variables_defaults_and_ranges),
		cmocka_unit_test(a_variable_is_read_as_ruby_reads_it),
		cmocka_unit_test(tune_never_lowers_the_heap_limit_that_is_in_force),
		cmocka_unit_test(the_jvm_has_these_flags_defaults_and_limits),
		cmocka_unit_test_setup_teardown(ghc_has_these_flags_and_defaults, make_folder,
						remove_folder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
