/* Any cut of a log keeps its whole lines, and invents nothing from the line that it breaks. */
#include <string.h>

#include "base/file.h"
#include "logs/reader.h"
#include "test.h"

#define CUTS 400

struct pauses {
	int64_t count, total_ns;
};

static void count_pause(void *self, struct event event)
{
	struct pauses *pauses = self;

	if (event.type == EVENT_PAUSE) {
		pauses->count++;
		pauses->total_ns += event.pause->paused.wall_ns;
	}
}

struct text_left {
	const char *at, *end;
};

static struct error *read_text(void *self, void *buffer, size_t size, size_t *got)
{
	struct text_left *left = self;

	*got = (size_t)measure_min((int64_t)size, left->end - left->at);
	memcpy(buffer, left->at, *got);
	left->at += *got;
	return NULL;
}

static struct pauses pauses_in(const char *from, const char *to)
{
	struct text_left left = { from, to };
	struct pauses pauses = { 0 };
	int64_t runs = 0;
	struct log *log = log_create(NULL, (struct sink){ count_pause, &pauses }, &runs);

	error_free(log_read_file(log, (struct byte_reader){ read_text, &left }, "cut"));
	log_destroy(log);
	return pauses;
}

static bool same(struct pauses a, struct pauses b)
{
	return a.count == b.count && a.total_ns == b.total_ns;
}

static void text_cuts(void **state)
{
	CLEANUP_FREE char *text = NULL;
	size_t size;
	uint64_t seed = 0;

	assert_null(file_read(*state, 1 << 20, &text, &size));
	const char *end = text + size;
	struct pauses all = pauses_in(text, end);
	assert_true(all.count > 3);
	for (int i = 0; i < CUTS; i++) {
		const char *cut = text + random_below(&seed, (int64_t)size);
		const char *before = memrchr(text, '\n', (size_t)(cut - text));
		const char *line = before ? before + 1 : text, *next = strchr(cut, '\n') + 1;
		struct pauses head = pauses_in(text, cut), tail = pauses_in(cut, end);

		assert_true(same(head, pauses_in(text, line)) || same(head, pauses_in(text, next)));
		assert_true(same(tail, pauses_in(next, end)) || same(tail, pauses_in(line, end)));
		assert_int_equal(pauses_in(text, line).total_ns + pauses_in(line, end).total_ns,
				 all.total_ns);
	}
}

static void eventlog_cuts(void **)
{
	CLEANUP_FREE char *bytes = NULL;
	struct pauses previous = { 0 };
	size_t size;

	assert_null(file_read(FIXTURES "/logs/ghc.eventlog", 1 << 20, &bytes, &size));
	for (size_t cut = 0; cut < size; cut += 13) {
		struct pauses head = pauses_in(bytes, bytes + cut);

		assert_in_range(head.count, previous.count, previous.count + 1);
		previous = head;
	}
	assert_true(previous.count > 3 && same(previous, pauses_in(bytes, bytes + size)));
}

#define TEXT_CUTS(name) \
	{ \
		"any cut of " name, text_cuts, NULL, NULL, FIXTURES "/logs/" name \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEXT_CUTS("jvm-unified.log"), TEXT_CUTS("jvm8.log"),
		TEXT_CUTS("ghc.log"),         TEXT_CUTS("go.log"),
		TEXT_CUTS("v8.log"),          cmocka_unit_test(eventlog_cuts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
