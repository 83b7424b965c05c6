#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "capture/rings/doorbell.h"
#include "test.h"
#include "wire/ring_reader.h"

#define WRITERS 4
#define RECORDS_EACH 40000

static struct ring ring;
static struct ring_reader reader;
static struct ring_record record;

static int reset(void **)
{
	memset(&ring, 0, sizeof(ring));
	reader = (struct ring_reader){ .ring = &ring };
	return 0;
}

static void *write_records(void *argument)
{
	uint64_t words[8] = { (uintptr_t)argument };

	for (words[1] = 0; words[1] < RECORDS_EACH; words[1]++)
		while (!ring_push(&ring, 1, words, (2 + words[1] % 7) * sizeof(uint64_t)))
			sched_yield();
	return NULL;
}

static void records_of_many_writers_arrive_whole_and_in_order(void **)
{
	pthread_t writers[WRITERS];
	uint64_t next[WRITERS] = { 0 };

	for (uintptr_t i = 0; i < WRITERS; i++)
		pthread_create(&writers[i], NULL, write_records, (void *)i);
	for (int received = 0; received < WRITERS * RECORDS_EACH;) {
		enum ring_status status = ring_read(&reader, false, &record);

		assert_int_not_equal(status, RING_DAMAGED);
		if (status == RING_EMPTY)
			continue;
		assert_int_equal(record.payload[1], next[record.payload[0]]++);
		assert_int_equal(record.size, (2 + record.payload[1] % 7) * sizeof(uint64_t));
		received++;
	}
	for (size_t i = 0; i < WRITERS; i++)
		pthread_join(writers[i], NULL);
	assert_int_equal(ring_read(&reader, true, &record), RING_EMPTY);
}

static void a_full_ring_drops_and_counts(void **)
{
	uint64_t payload[3] = { 0 }, dropped, kept = 0;

	for (uint64_t i = 0; i < RING_WORDS / 4 + 10; i++)
		ring_push(&ring, 1, payload, sizeof(payload));
	while (ring_read(&reader, false, &record) == RING_RECORD)
		kept++;
	assert_true(ring_count_dropped(&reader, &dropped));
	assert_int_equal(kept, RING_WORDS / 4);
	assert_int_equal(dropped, 10);
	assert_true(ring_push(&ring, 1, payload, sizeof(payload)));
}

static void a_killed_writer_does_not_hide_later_records(void **)
{
	uint64_t value = 7, dropped;

	ring.head = ring.words[0] = 3;
	ring_push(&ring, 1, &value, sizeof(value));
	assert_int_equal(ring_read(&reader, false, &record), RING_EMPTY);
	assert_int_equal(ring_read(&reader, true, &record), RING_RECORD);
	assert_int_equal(record.payload[0], 7);
	assert_true(ring_count_dropped(&reader, &dropped));
	assert_int_equal(dropped, 1);
}

static void no_flipped_bit_passes_as_a_record(void **)
{
	const uint64_t payload[3] = { 1, 2, 3 };

	for (unsigned bit = 0; bit < 4 * 64; bit++) {
		reset(NULL);
		ring_push(&ring, 3, payload, sizeof(payload));
		ring.words[bit / 64] ^= UINT64_C(1) << bit % 64;
		assert_int_not_equal(ring_read(&reader, true, &record), RING_RECORD);
	}
}

static void the_board_gives_whole_values_only(void **)
{
	uint64_t posted[2] = { 5, 6 }, seen[2];

	assert_false(ring_read_board(&reader, seen, sizeof(seen)));
	ring_post(&ring, posted, sizeof(posted));
	assert_true(ring_read_board(&reader, seen, sizeof(seen)));
	assert_memory_equal(seen, posted, sizeof(posted));
	ring.board[0] = 9;
	assert_false(ring_read_board(&reader, seen, sizeof(seen)));
}

static void a_slow_recorder_is_not_taken_for_a_dead_one(void **)
{
	assert_false(ring_is_abandoned(&ring));
	ring.dropped = 1;
	assert_true(ring_is_abandoned(&ring));
	ring.recorder = 1234;
	assert_false(ring_is_abandoned(&ring));
	ring.recorder = FUTEX_OWNER_DIED;
	assert_true(ring_is_abandoned(&ring));
}

static void the_doorbell_sounds_once_when_the_ring_begins_to_fill(void **)
{
	struct pollfd woken = { .fd = eventfd(0, 0), .events = POLLIN };
	struct doorbell *doorbell = doorbell_create(&ring, woken.fd);

	ring.doorbell_is_armed = true;
	for (uint64_t words = 1; words < RING_DOORBELL_WORDS; words++)
		ring_push(&ring, 1, NULL, 0);
	assert_int_equal(ring.doorbell, 0);
	for (int i = 0; i < 100; i++)
		ring_push(&ring, 1, NULL, 0);
	assert_int_equal(ring.doorbell, 1);
	assert_int_equal(poll(&woken, 1, 60000), 1);
	doorbell_destroy(doorbell);
	close(woken.fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(records_of_many_writers_arrive_whole_and_in_order, reset),
		cmocka_unit_test_setup(a_full_ring_drops_and_counts, reset),
		cmocka_unit_test_setup(a_killed_writer_does_not_hide_later_records, reset),
		cmocka_unit_test_setup(no_flipped_bit_passes_as_a_record, reset),
		cmocka_unit_test_setup(the_board_gives_whole_values_only, reset),
		cmocka_unit_test_setup(a_slow_recorder_is_not_taken_for_a_dead_one, reset),
		cmocka_unit_test_setup(the_doorbell_sounds_once_when_the_ring_begins_to_fill,
				       reset),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
