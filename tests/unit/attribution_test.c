/* Who is charged with a collection, and what counts as retained. */
#include "capture/attribution/attribution.h"

#include "test.h"

#define STACKS 4

static struct {
	struct attribution *attribution;
	int64_t weights[WEIGHT_TYPE_COUNT][STACKS], counts[WEIGHT_TYPE_COUNT][STACKS];
	int64_t collections;
} seen;

static void take(void *, struct event event)
{
	if (event.type != EVENT_SAMPLE)
		return;
	seen.weights[event.sample->weight_type][event.sample->stack] += event.sample->weight;
	seen.counts[event.sample->weight_type][event.sample->stack] += event.sample->count;
}

static void pass_on(enum event_type type, const void *value)
{
	sink_send(attribution_sink(seen.attribution), type, value);
}

static void begin(const char *runtime)
{
	struct process process = process_new(1);

	memset(&seen, 0, sizeof(seen));
	seen.attribution = attribution_create((struct sink){ .accept = take });
	process.runtime = runtime;
	pass_on(EVENT_PROCESS, &process);
}

static void end(void)
{
	attribution_finish(seen.attribution);
	attribution_destroy(seen.attribution);
}

static struct sample sample_at(int64_t time_ns, int64_t stack, enum weight_type type,
			       int64_t weight)
{
	return (struct sample){ .process = 1,
				.thread = 1,
				.start_ns = time_ns,
				.type = type == WEIGHT_TYPE_GC ? SAMPLE_PAUSE : SAMPLE_CODE,
				.stack = stack,
				.count = 1,
				.weight_type = type,
				.weight = weight };
}

static void sample(int64_t time_ns, int64_t stack, enum weight_type type, int64_t weight)
{
	struct sample value = sample_at(time_ns, stack, type, weight);

	pass_on(EVENT_SAMPLE, &value);
}

/* It lasts 10 ns, of which the pauses are said to take 1000. */
static void collect(int64_t start_ns, enum gc_kind kind, const char *cause, const char *major_cause)
{
	struct collection collection = collection_new(1, ++seen.collections);

	collection.start_ns = start_ns;
	collection.end_ns = start_ns + 10;
	collection.kind = kind;
	collection.extent = EXTENT_WHOLE;
	collection.cause = cause;
	collection.major_cause = major_cause;
	collection.paused.wall_ns = 1000;
	pass_on(EVENT_COLLECTION, &collection);
}

static void each_cause_has_its_own_samples(void **)
{
	begin("ruby");
	collect(100, GC_KIND_MINOR, "newobj", NULL);
	collect(200, GC_KIND_MINOR, "malloc", NULL);
	collect(300, GC_KIND_MAJOR, "newobj", "oldmalloc");
	collect(400, GC_KIND_MAJOR, "method", "force");
	attribution_checkpoint(seen.attribution, 500);
	attribution_checkpoint(seen.attribution, 600);
	sample(160, 2, WEIGHT_TYPE_BYTES, 100);
	sample(50, 1, WEIGHT_TYPE_OBJECTS, 7);
	sample(60, 1, WEIGHT_TYPE_BYTES, 300);
	sample(400, 3, WEIGHT_TYPE_GC, 5);
	end();
	assert_int_equal(seen.weights[WEIGHT_TYPE_GC][1], 1000 + 750);
	assert_int_equal(seen.weights[WEIGHT_TYPE_GC][2], 1000 + 250);
	assert_int_equal(seen.weights[WEIGHT_TYPE_GC][3], 1000);
	assert_int_equal(seen.counts[WEIGHT_TYPE_GC][2], 2);
}

static void one_long_pause_does_not_outweigh_the_others_of_its_collection(void **)
{
	begin("ruby");
	sample(100, 1, WEIGHT_TYPE_GC, 997);
	for (int64_t time_ns = 101; time_ns <= 103; time_ns++)
		sample(time_ns, 2, WEIGHT_TYPE_GC, 1);
	collect(100, GC_KIND_MAJOR, "newobj", "oldgen");
	end();
	assert_int_equal(seen.weights[WEIGHT_TYPE_GC][1], 250);
	assert_int_equal(seen.weights[WEIGHT_TYPE_GC][2], 750);
}

/* Objects of 1 kB from the stacks 1 and 2 are allocated at 50 and 150, and still live at 200. */
static int64_t retained_after(const char *pause_name, int64_t major_ns)
{
	const struct {
		struct wire_survivors head;
		uint32_t ids[2];
	} list = { { 200, 0, 2, false }, { 1, 2 } };
	struct pause pause = pause_new(1);

	begin("jvm");
	struct live_samples *live = attribution_live_samples(seen.attribution, 1);
	for (uint32_t id = 1; id <= 2; id++) {
		struct sample origin = sample_at(100 * id - 50, id, WEIGHT_TYPE_BYTES, 1024);

		live_samples_add(live, (struct wire_block){ id, 1 }, &origin);
	}
	assert_true(live_samples_add_survivors(
		live, (struct cursor){ (const uint8_t *)&list, sizeof(list) }, 0));
	pause.collection = 1;
	pause.name = pause_name;
	pass_on(EVENT_PAUSE, &pause);
	collect(major_ns, GC_KIND_MAJOR, NULL, NULL);
	end();
	return seen.weights[WEIGHT_TYPE_RETAINED][1] + seen.weights[WEIGHT_TYPE_RETAINED][2];
}

static void only_what_a_whole_major_collection_left_is_retained(void **)
{
	assert_int_equal(retained_after("Full", 160), 2048);
	assert_int_equal(retained_after("Full", 100), 1024);
	assert_int_equal(retained_after("Full", 195), 0);
	assert_int_equal(retained_after("Young (Mixed)", 160), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_cause_has_its_own_samples),
		cmocka_unit_test(one_long_pause_does_not_outweigh_the_others_of_its_collection),
		cmocka_unit_test(only_what_a_whole_major_collection_left_is_retained),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
