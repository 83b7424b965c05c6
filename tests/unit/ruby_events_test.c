#include "capture/ruby/events.h"

#include "test.h"

static struct {
	struct ruby_events events;
	int64_t last_id;
	bool is_global;
	struct wire_gc_event state;
	struct pause pauses[8];
	struct collection collections[8];
	size_t pause_count, collection_count;
} fixture;

static void keep(void *, struct event event)
{
	if (event.type == EVENT_PAUSE)
		fixture.pauses[fixture.pause_count++] = *event.pause;
	if (event.type == EVENT_COLLECTION)
		fixture.collections[fixture.collection_count++] = *event.collection;
}

static int reset(void **)
{
	memset(&fixture, 0, sizeof(fixture));
	fixture.state.major_cause = WIRE_CAUSE_NONE;
	ruby_events_init(&fixture.events, (struct sink){ .accept = keep },
			 &(struct process){ .id = 1 }, &(struct wire_hello){ 0 }, &fixture.last_id);
	return 0;
}

/* The thread runs half of the time. */
static void at(int64_t ns, enum wire_type type, enum wire_phase phase)
{
	struct gc_record record = { .type = type };

	fixture.state.gc_count += type == (fixture.is_global ? WIRE_GC_EXIT : WIRE_GC_START);
	record.event = fixture.state;
	record.event.monotonic_ns = ns;
	record.event.thread_cpu_ns = ns / 2;
	record.event.phase = phase;
	ruby_events_add(&fixture.events, &record, 10000);
}

static void step(int64_t from_ns, int64_t to_ns, enum wire_phase phase, enum wire_type inside)
{
	at(from_ns, WIRE_GC_ENTER, phase);
	if (inside)
		at((from_ns + to_ns) / 2, inside, phase);
	at(to_ns, WIRE_GC_EXIT, phase);
}

static void incremental_and_lazy_steps_add_up(void **)
{
	at(100, WIRE_GC_ENTER, WIRE_PHASE_NONE);
	at(104, WIRE_GC_START, WIRE_PHASE_NONE);
	fixture.state.major_count++;
	at(120, WIRE_GC_EXIT, WIRE_PHASE_MARK);
	step(200, 240, WIRE_PHASE_MARK, WIRE_GC_END_MARK);
	step(300, 308, WIRE_PHASE_SWEEP, 0);
	step(400, 404, WIRE_PHASE_SWEEP, WIRE_GC_END_SWEEP);

	const struct collection *collection = fixture.collections;
	assert_int_equal(fixture.collection_count, 1);
	assert_int_equal(collection->kind, GC_KIND_MAJOR);
	assert_int_equal(collection->extent, EXTENT_WHOLE);
	assert_int_equal(collection->pause_count, 4);
	assert_int_equal(collection->mark.wall_ns, 40);
	assert_int_equal(collection->sweep.wall_ns, 32);
	assert_int_equal(collection->paused.cpu_ns, 36);
	assert_int_equal(collection->end_ns, 404);
}

static void one_pause_can_end_a_sweep_and_start_a_mark(void **)
{
	step(0, 20, WIRE_PHASE_NONE, WIRE_GC_START);
	step(40, 60, WIRE_PHASE_MARK, WIRE_GC_END_MARK);
	at(100, WIRE_GC_ENTER, WIRE_PHASE_SWEEP);
	at(130, WIRE_GC_END_SWEEP, WIRE_PHASE_NONE);
	at(132, WIRE_GC_START, WIRE_PHASE_NONE);
	at(200, WIRE_GC_EXIT, WIRE_PHASE_MARK);
	ruby_events_finish(&fixture.events);

	assert_int_equal(fixture.pause_count, 3);
	assert_int_equal(fixture.pauses[2].sweep.wall_ns, 30);
	assert_int_equal(fixture.pauses[2].mark.wall_ns, 70);
	assert_int_equal(fixture.collections[0].sweep.wall_ns, 40);
	assert_int_equal(fixture.collections[0].extent, EXTENT_WHOLE);
	assert_int_equal(fixture.collections[1].mark.wall_ns, 70);
	assert_int_equal(fixture.collections[1].extent, EXTENT_UNFINISHED);
}

static void a_collection_under_way_is_not_counted(void **)
{
	step(10, 30, WIRE_PHASE_SWEEP, WIRE_GC_END_SWEEP);
	assert_int_equal(fixture.collections[0].extent, EXTENT_UNDER_WAY);
	assert_int_equal(fixture.collections[0].sweep.wall_ns, 20);
	assert_int_equal(fixture.events.collections_seen, 0);
}

static void a_gap_never_becomes_a_long_pause(void **)
{
	step(0, 20, WIRE_PHASE_NONE, WIRE_GC_START);
	at(100, WIRE_GC_ENTER, WIRE_PHASE_MARK);
	fixture.state.losses += 2;
	at(5000, WIRE_GC_EXIT, WIRE_PHASE_SWEEP);
	step(6000, 6010, WIRE_PHASE_SWEEP, WIRE_GC_END_SWEEP);

	assert_int_equal(fixture.pause_count, 2);
	assert_int_equal(fixture.collections[0].paused.wall_ns, 30);
	assert_int_equal(fixture.collections[0].extent, EXTENT_UNFINISHED);
	assert_int_equal(fixture.events.unusable, 1);
}

static void a_global_collection_sweeps_several_heaps(void **)
{
	fixture.is_global = fixture.events.has_other_heaps = true;
	fixture.state.heap = fixture.state.ractor = 2;
	fixture.state.cause = WIRE_CAUSE_NONE;
	at(100, WIRE_GC_ENTER, WIRE_PHASE_NONE);
	at(100, WIRE_GC_START, WIRE_PHASE_NONE);
	at(110, WIRE_GC_END_SWEEP, WIRE_PHASE_NONE);
	at(200, WIRE_GC_END_MARK, WIRE_PHASE_NONE);
	at(220, WIRE_GC_END_SWEEP, WIRE_PHASE_NONE);
	at(240, WIRE_GC_END_SWEEP, WIRE_PHASE_NONE);
	at(242, WIRE_GC_EXIT, WIRE_PHASE_NONE);

	assert_int_equal(fixture.collection_count, 1);
	assert_int_equal(fixture.collections[0].scope, GC_SCOPE_GLOBAL);
	assert_int_equal(fixture.collections[0].extent, EXTENT_WHOLE);
	assert_int_equal(fixture.collections[0].mark.wall_ns, 90);
	assert_int_equal(fixture.collections[0].sweep.wall_ns, 52);
	assert_false(fixture.events.ractor_has_ended);
}

static void a_ractors_end_is_seen_when_a_major_was_due_anyway(void **)
{
	fixture.events.has_other_heaps = true;
	fixture.state.heap = fixture.state.ractor = 2;
	fixture.state.cause = WIRE_CAUSE_NONE;
	fixture.state.major_cause = 7; /* oldgen */
	step(0, 20, WIRE_PHASE_NONE, WIRE_GC_START);

	assert_true(fixture.events.ractor_has_ended);
}

static void times_from_the_future_are_not_believed(void **)
{
	step(10, 999999, WIRE_PHASE_NONE, 0);
	assert_int_equal(fixture.pause_count, 0);
	assert_int_equal(fixture.events.unusable, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(incremental_and_lazy_steps_add_up, reset),
		cmocka_unit_test_setup(one_pause_can_end_a_sweep_and_start_a_mark, reset),
		cmocka_unit_test_setup(a_collection_under_way_is_not_counted, reset),
		cmocka_unit_test_setup(a_gap_never_becomes_a_long_pause, reset),
		cmocka_unit_test_setup(a_global_collection_sweeps_several_heaps, reset),
		cmocka_unit_test_setup(a_ractors_end_is_seen_when_a_major_was_due_anyway, reset),
		cmocka_unit_test_setup(times_from_the_future_are_not_believed, reset),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
