/* The agents' fixed tables. An agent is never built with sanitizers, so they are run here. */
#include <pthread.h>
#include <string.h>

#include "jvm/names/frame_keys.h"
#include "ruby/allocations/live_blocks.h"
#include "ruby/allocations/object_schedule.h"
#include "ruby/sampling/pending_samples.h"
#include "test.h"

#define THREADS 4
#define SAMPLES_EACH 20000

/* What the tables need of Ruby and of the recorder. */
static VALUE marked_sum;
static size_t frames_sent;
static bool ring_is_full;

void rb_gc_mark_maybe(VALUE object)
{
	marked_sum += object;
}

bool stack_equals(const struct ruby_stack *a, const struct ruby_stack *b)
{
	return a->depth == b->depth &&
	       !memcmp(a->frames, b->frames, (size_t)a->depth * sizeof(VALUE));
}

bool profile_send_frame(uint32_t, enum frame_type, const char *, const char *)
{
	frames_sent += !ring_is_full;
	return !ring_is_full;
}

static bool publish(uint32_t thread, VALUE frame)
{
	struct pending_sample *sample = pending_claim();

	if (!sample)
		return false;
	sample->head = (struct wire_sample){ .weight_ns = 3, .thread = thread, .count = 1 };
	sample->stack.frames[0] = frame;
	sample->stack.depth = 1;
	pending_publish(sample);
	return true;
}

static void equal_samples_share_a_slot_and_a_full_table_refuses(void **)
{
	size_t distinct = 1;

	for (int i = 0; i < 1000; i++)
		assert_true(publish(1, 8));
	while (publish(1, 8 * (distinct + 1)))
		distinct++;
	assert_in_range(distinct, 100, 1000);

	struct pending_sample *first = pending_take();
	assert_int_equal(first->head.count, 1000);
	assert_int_equal(first->head.weight_ns, 3000);
	pending_free_all();
	assert_null(pending_take());
}

static void a_frame_is_marked_until_its_sample_is_freed(void **)
{
	assert_true(publish(1, 8) && publish(2, 16));
	marked_sum = 0;
	pending_mark();
	assert_int_equal(marked_sum, 24);

	struct pending_sample *taken = pending_take();
	pending_mark();
	assert_int_equal(marked_sum, 48);
	pending_free(taken);
	pending_mark();
	assert_int_equal(marked_sum, 64);
	pending_free_all();
}

static void *publish_many(void *thread)
{
	for (VALUE i = 0; i < SAMPLES_EACH;)
		i += publish(*(uint32_t *)thread, 8 * (i % 5));
	return NULL;
}

static void no_sample_is_lost_or_doubled_between_threads(void **)
{
	pthread_t threads[THREADS];
	uint32_t ids[THREADS];
	int64_t counts[THREADS] = { 0 };

	for (uint32_t t = 0; t < THREADS; t++) {
		ids[t] = t;
		assert_int_equal(pthread_create(&threads[t], NULL, publish_many, &ids[t]), 0);
	}
	for (size_t joined = 0;;) {
		struct pending_sample *sample = pending_take();

		if (sample) {
			assert_int_equal(sample->head.weight_ns, 3 * sample->head.count);
			counts[sample->head.thread] += sample->head.count;
			pending_free(sample);
		} else if (joined == THREADS) {
			break;
		} else {
			joined += pthread_tryjoin_np(threads[joined], NULL) == 0;
		}
	}
	for (size_t t = 0; t < THREADS; t++)
		assert_int_equal(counts[t], SAMPLES_EACH);
}

static uint32_t key_of(enum frame_type type, uint64_t hash)
{
	uint32_t key;

	frame_keys_make_room();
	assert_true(frame_key(type, "name", "file", hash, &key));
	assert_true(key < WIRE_MOST_FRAME_KEYS);
	return key;
}

static void a_frame_is_sent_once_and_again_if_it_did_not_arrive(void **)
{
	uint32_t key;

	frame_keys_forget();
	frames_sent = 0;
	ring_is_full = true;
	assert_false(frame_key(FRAME_SOURCE, "name", "file", 1, &key));
	ring_is_full = false;
	key = key_of(FRAME_SOURCE, 1);
	assert_int_equal(key_of(FRAME_SOURCE, 1), key);
	assert_int_not_equal(key_of(FRAME_RUNTIME, 1), key);
	assert_int_equal(frames_sent, 2);
	assert_int_not_equal(frame_hash("ab", "c"), frame_hash("a", "bc"));
}

static void more_frames_than_keys_still_get_one_each(void **)
{
	frame_keys_forget();
	frames_sent = 0;
	for (uint64_t hash = 1; hash <= UINT64_C(3) * WIRE_MOST_FRAME_KEYS; hash++)
		key_of(FRAME_SOURCE, hash);
	assert_int_equal(frames_sent, 3 * WIRE_MOST_FRAME_KEYS);
}

/* Adds blocks, and leaves every 16th of them live. */
static void *add_and_remove_blocks(void *memory)
{
	for (size_t i = 0; i < SAMPLES_EACH; i++) {
		if (!live_blocks_add((char *)memory + 16 * i, 1))
			return memory;
		if (i % 16)
			live_blocks_remove((char *)memory + 16 * i);
	}
	return NULL;
}

static void blocks_that_threads_leave_live_are_listed_by_age(void **)
{
	static char memory[THREADS][16 * SAMPLES_EACH];
	static uint32_t ids[WIRE_MOST_BLOCKS];
	pthread_t threads[THREADS];
	size_t room = 0;
	void *failed;

	for (size_t i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, add_and_remove_blocks, memory[i]);
	for (size_t i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &failed);
		assert_null(failed);
	}
	assert_int_equal(live_blocks_list(1, ids), 0);
	assert_int_equal(live_blocks_list(2, ids), THREADS * SAMPLES_EACH / 16);
	live_blocks_clear();
	for (size_t i = 0; i < sizeof(memory); i += 16)
		room += live_blocks_add((char *)memory + i, 1) != 0;
	assert_int_equal(room, WIRE_MOST_BLOCKS);
}

/* Ticks come often in the first quarter of each period, and never in the rest. */
static void objects_far_from_any_tick_are_sampled_like_the_others(void **)
{
	enum { PERIOD = 2000, OBJECTS = 40000000 };
	struct object_schedule schedule;
	int64_t all = 0, late = 0, hooked = 0;
	bool hook = true;

	object_schedule_start(&schedule, 1);
	for (int64_t position = 1; position <= OBJECTS; position++) {
		int64_t phase = position % PERIOD;
		bool is_sample = hook && position >= schedule.next;
		bool is_tick = phase <= PERIOD / 4 && phase % 100 == 0;

		hooked += hook;
		if (is_sample) {
			all += schedule.weight;
			late += phase >= PERIOD / 2 ? schedule.weight : 0;
			object_schedule_advance(&schedule, 0);
		}
		if (is_tick)
			object_schedule_tick(&schedule, position);
		if (is_sample || (is_tick && !hook))
			hook = object_schedule_needs_hook(&schedule, position);
	}
	assert_in_range(all, OBJECTS * 99LL / 100, OBJECTS * 101LL / 100);
	assert_in_range(late, all * 47 / 100, all * 53 / 100);
	assert_in_range(hooked, 1, OBJECTS / 8);
}

static void objects_that_went_by_unseen_are_given_to_no_later_sample(void **)
{
	struct object_schedule schedule;

	object_schedule_start(&schedule, 1);
	assert_in_range(object_schedule_catch_up(&schedule, 1000000), 900000, 1000000);
	assert_true(schedule.next > 1000000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_samples_share_a_slot_and_a_full_table_refuses),
		cmocka_unit_test(a_frame_is_marked_until_its_sample_is_freed),
		cmocka_unit_test(no_sample_is_lost_or_doubled_between_threads),
		cmocka_unit_test(a_frame_is_sent_once_and_again_if_it_did_not_arrive),
		cmocka_unit_test(more_frames_than_keys_still_get_one_each),
		cmocka_unit_test(blocks_that_threads_leave_live_are_listed_by_age),
		cmocka_unit_test(objects_far_from_any_tick_are_sampled_like_the_others),
		cmocka_unit_test(objects_that_went_by_unseen_are_given_to_no_later_sample),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
