#include <stdlib.h>

#include "analysis/profile/profile.h"
#include "test.h"

enum { MAIN = 1, WORK, UPCASE };

DEFINE_CLEANUP(struct profile *, profile_destroy)

static void send_frames(struct profile *profile, int64_t process)
{
	const struct frame frames[] = {
		{ process, MAIN, FRAME_SOURCE, "main", "a.rb" },
		{ process, WORK, FRAME_SOURCE, "work", "a.rb" },
		{ process, UPCASE, FRAME_RUNTIME, "String#upcase", NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(frames); i++)
		sink_send(profile_sink(profile), EVENT_FRAME, &frames[i]);
}

static struct profile *profile_with_frames(void)
{
	struct profile *profile = profile_create();

	send_frames(profile, 1);
	return profile;
}

/* Each stack is called from the one with the id before it. */
static void send_stack(struct profile *profile, int64_t process, int64_t id, int64_t frame,
		       int64_t line)
{
	struct stack stack = { process, id, id - 1, frame, line };

	sink_send(profile_sink(profile), EVENT_STACK, &stack);
}

static void send_cpu(struct profile *profile, int64_t process, int64_t stack, enum sample_type type,
		     int64_t count)
{
	struct sample sample = { .process = process,
				 .type = type,
				 .stack = stack,
				 .count = count,
				 .weight_type = WEIGHT_TYPE_CPU,
				 .weight = count * NS_PER_MS };

	sink_send(profile_sink(profile), EVENT_SAMPLE, &sample);
}

static const void *heaviest(const struct profile *profile, enum profile_part part,
			    enum weight_type weight)
{
	struct ranking ranking =
		profile_rank(profile, part, (struct profile_order){ .weight = weight });
	const void *first = ranking.items[0];

	assert_non_null(first);
	free(ranking.items);
	return first;
}

static void the_runtimes_code_is_charged_to_the_calling_line(void **)
{
	CLEANUP(profile_destroyp) struct profile *profile = profile_with_frames();

	send_stack(profile, 1, 1, MAIN, 3);
	send_stack(profile, 1, 2, WORK, 10);
	send_stack(profile, 1, 3, UPCASE, UNMEASURED);
	send_cpu(profile, 1, 1, SAMPLE_CODE, 1);
	send_cpu(profile, 1, 2, SAMPLE_CODE, 2);
	send_cpu(profile, 1, 3, SAMPLE_CODE, 4);
	profile_finish(profile);

	const struct profile_line *line = heaviest(profile, PROFILE_LINES, WEIGHT_TYPE_CPU);
	assert_int_equal(line->number, 10);
	assert_int_equal(line->charge.self[WEIGHT_TYPE_CPU].samples, 6);
	assert_int_equal(line->charge.self[WEIGHT_TYPE_CPU].weight, 6 * NS_PER_MS);
	assert_int_equal(line->leaves.count, 1);
	assert_int_equal(line->leaves.items[0]->self[WEIGHT_TYPE_CPU].samples, 4);
	assert_int_equal(line->file->lines.items[0]->charge.total[WEIGHT_TYPE_CPU].samples, 7);
}

static void a_deep_recursion_counts_once_in_a_total(void **)
{
	CLEANUP(profile_destroyp) struct profile *profile = profile_with_frames();
	const int64_t depth = 100000;

	for (int64_t id = 1; id <= depth; id++)
		send_stack(profile, 1, id, WORK, 10);
	send_cpu(profile, 1, depth, SAMPLE_CODE, 5);
	send_cpu(profile, 1, 2, SAMPLE_CODE, 1);
	profile_finish(profile);
	for (enum profile_part part = PROFILE_FILES; part <= PROFILE_LINES; part++) {
		const struct charge *charge = heaviest(profile, part, WEIGHT_TYPE_CPU);

		assert_int_equal(charge->total[WEIGHT_TYPE_CPU].samples, 6);
	}
}

static void equal_stacks_of_two_processes_are_one_node(void **)
{
	CLEANUP(profile_destroyp) struct profile *profile = profile_create();

	for (int64_t process = 1; process <= 5; process += 4) {
		send_frames(profile, process);
		send_stack(profile, process, 1, MAIN, 3);
		send_cpu(profile, process, 1, SAMPLE_CODE, process);
	}
	profile_finish(profile);
	assert_null(profile_root(profile)->first_callee->next_sibling);
	assert_int_equal(profile_root(profile)->first_callee->self[WEIGHT_TYPE_CPU].samples, 6);
}

static void every_sample_is_in_one_row(void **)
{
	CLEANUP(profile_destroyp) struct profile *profile = profile_with_frames();

	send_stack(profile, 1, 1, MAIN, 3);
	send_cpu(profile, 1, 1, SAMPLE_CODE, 1);
	send_cpu(profile, 1, 1, SAMPLE_GC, 2);
	send_cpu(profile, 1, 0, SAMPLE_CODE, 4);
	profile_finish(profile);
	assert_int_equal(profile_total(profile, WEIGHT_TYPE_CPU), 7);
	assert_int_equal(profile_row(profile, ROW_LINES, WEIGHT_TYPE_CPU), 1);
	assert_int_equal(profile_row(profile, ROW_GC, WEIGHT_TYPE_CPU), 2);
	assert_int_equal(profile_row(profile, ROW_NO_LINE, WEIGHT_TYPE_CPU), 4);

	const struct charge *line = heaviest(profile, PROFILE_LINES, WEIGHT_TYPE_CPU);
	assert_int_equal(line->self[WEIGHT_TYPE_CPU].samples, 1);
}

/* It holds for each row of the table of weight types. */
static void labels_add_up_and_a_snapshot_replaces_the_one_before(void **)
{
	static const struct {
		int64_t process, start_ns, weight;
		const char *label;
	} samples[] = {
		{ 1, 10, 1, "String" }, { 1, 20, 2, "String" },  { 1, 20, 4, NULL },
		{ 2, 5, 8, "String" },  { 1, 15, 16, "String" },
	};

	for (enum weight_type type = 0; type < WEIGHT_TYPE_COUNT; type++) {
		CLEANUP(profile_destroyp) struct profile *profile = profile_create();
		bool is_snapshot = weight_types[type].is_snapshot;

		for (size_t i = 0; i < ARRAY_SIZE(samples); i++)
			sink_send(profile_sink(profile), EVENT_SAMPLE,
				  &(struct sample){ .process = samples[i].process,
						    .start_ns = samples[i].start_ns,
						    .count = 1,
						    .weight_type = type,
						    .weight = samples[i].weight,
						    .label = samples[i].label });
		profile_finish(profile);
		for (enum weight_type other = 0; other < WEIGHT_TYPE_COUNT; other++)
			assert_int_equal(profile_total(profile, other) != 0, other == type);
		assert_int_equal(profile_root(profile)->total[type].weight, is_snapshot ? 14 : 31);

		const struct profile_label *label = heaviest(profile, PROFILE_LABELS, type);
		assert_string_equal(label->name, "String");
		assert_int_equal(label->charge.self[type].weight, is_snapshot ? 10 : 27);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_runtimes_code_is_charged_to_the_calling_line),
		cmocka_unit_test(a_deep_recursion_counts_once_in_a_total),
		cmocka_unit_test(equal_stacks_of_two_processes_are_one_node),
		cmocka_unit_test(every_sample_is_in_one_row),
		cmocka_unit_test(labels_add_up_and_a_snapshot_replaces_the_one_before),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
