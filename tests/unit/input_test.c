/* A file is known by its content, however it was packed. */
#include "input/input.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "test.h"

#define G1_LINE \
	"[0.052s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->1M(64M) " \
	"1.500ms\n"
#define G1_LOG "[0.004s][info][gc] Using G1\n" G1_LINE

enum packing { PLAIN, GZIP, ZSTD, XZ, BZIP2, ZIP, TAR, UTF16, PACKING_COUNT };

static void write_packed(int fd, const char *bytes, size_t size, enum packing packing)
{
	static const int codes[][2] = {
		[GZIP] = { ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP },
		[ZSTD] = { ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_ZSTD },
		[XZ] = { ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ },
		[BZIP2] = { ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2 },
		[ZIP] = { ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE },
		[TAR] = { ARCHIVE_FORMAT_TAR, ARCHIVE_FILTER_GZIP },
	};
	struct archive *archive = archive_write_new();
	struct archive_entry *entry = archive_entry_new();

	archive_write_set_format(archive, codes[packing][0]);
	archive_write_add_filter(archive, codes[packing][1]);
	archive_write_set_bytes_in_last_block(archive, 1);
	assert_int_equal(archive_write_open_fd(archive, fd), ARCHIVE_OK);
	archive_entry_set_pathname(entry, "file");
	archive_entry_set_filetype(entry, AE_IFREG);
	archive_entry_set_size(entry, (la_int64_t)size);
	archive_write_header(archive, entry);
	archive_write_data(archive, bytes, size);
	archive_entry_free(entry);
	assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

static int pack(const char *bytes, size_t size, enum packing packing)
{
	int fd = memfd_create("input", 0);

	if (packing != PLAIN && packing != UTF16) {
		write_packed(fd, bytes, size, packing);
	} else if (packing == UTF16) {
		assert_true(file_write_all(fd, "\xff\xfe", 2));
		for (size_t i = 0; i < size; i++)
			assert_true(file_write_all(fd, (char[]){ bytes[i], 0 }, 2));
	} else {
		assert_true(file_write_all(fd, bytes, size));
	}
	return fd;
}

static struct error *open_fd(int fd, struct input **input)
{
	CLEANUP_FREE char *path = must_format("/proc/self/fd/%d", fd);

	return input_open(path, input);
}

static void keep_origin(void *origin, struct event event)
{
	if (event.type == EVENT_PROCESS)
		*(const char **)origin = event.process->origin;
}

/* Expects "JSON", "recording", a log format's name, or a part of the error. */
static void assert_kind(const char *bytes, size_t size, enum packing packing, const char *expected)
{
	CLEANUP_CLOSE int fd = pack(bytes, size, packing);
	CLEANUP(input_closep) struct input *input = NULL;
	CLEANUP(error_freep) struct error *err = open_fd(fd, &input);
	const char *origin = "nothing";

	if (!err && input_is_json(input)) {
		assert_string_equal("JSON", expected);
	} else if (!err && input_is_recording(input)) {
		assert_string_equal("recording", expected);
	} else if (err || (err = input_read_events(input, ALL_TIMES,
						   (struct sink){ keep_origin, &origin }))) {
		if (!strstr(err->message, expected))
			fail_msg("expected %s, not: %s", expected, err->message);
	} else {
		assert_string_equal(origin, expected);
	}
}

static void text_is_known_in_every_packing(void **)
{
	static const char *const cases[][2] = {
		{ G1_LOG, "JVM unified log" },
		{ "Starting the server\n" G1_LOG, "JVM unified log" },
		{ " \n{ \"kind\": 1 }", "JSON" },
		{ "{}", "JSON" },
		{ "{\"log\":\"[0.004s][info][gc] Using G1\\n\",\"stream\":\"stdout\"}\n",
		  "JVM unified log" },
		{ "{Heap before GC invocations=1 (full 0):\n"
		  "0.120: [GC (Allocation Failure)  512K->400K(2048K), 0.0012 secs]\n",
		  "JDK 8 log" },
		{ "{\"host\":\"a\",\"message\":\"[0.004s][info][gc] Using G1\"}\n",
		  "JVM unified log" },
		{ "Dear reader,\n", "its format is unknown" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		for (enum packing packing = PLAIN; packing < PACKING_COUNT; packing++)
			assert_kind(cases[i][0], strlen(cases[i][0]), packing, cases[i][1]);
}

static void binary_files_are_known_by_their_magic(void **)
{
	static const char database[] = "SQLite format 3\0and the rest";
	CLEANUP_FREE char *eventlog = NULL;
	size_t size;

	assert_null(file_read(FIXTURES "/logs/ghc.eventlog", 1 << 20, &eventlog, &size));
	for (enum packing packing = PLAIN; packing < UTF16; packing++) {
		assert_kind(database, sizeof(database), packing, "recording");
		assert_kind(eventlog, size, packing, "GHC event log");
	}
}

static void json_may_follow_a_byte_order_mark(void **)
{
	assert_kind("\xef\xbb\xbf{}", 5, PLAIN, "JSON");
}

struct counts {
	int pauses, cut_notes;
};

static void count(void *self, struct event event)
{
	struct counts *counts = self;

	counts->pauses += event.type == EVENT_PAUSE;
	counts->cut_notes += event.type == EVENT_NOTE && !strcmp(event.note->code, "file_cut_off");
}

static void a_cut_archive_keeps_its_pauses_and_says_so(void **)
{
	for (int cut = 0; cut <= 1; cut++) {
		CLEANUP_CLOSE int fd = pack(G1_LOG, strlen(G1_LOG), GZIP);
		CLEANUP(input_closep) struct input *input = NULL;
		struct counts counts = { 0 };

		assert_int_equal(ftruncate(fd, lseek(fd, 0, SEEK_END) - cut), 0);
		assert_null(open_fd(fd, &input));
		assert_null(input_read_events(input, ALL_TIMES, (struct sink){ count, &counts }));
		assert_int_equal(counts.pauses, 1);
		assert_int_equal(counts.cut_notes, cut);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_is_known_in_every_packing),
		cmocka_unit_test(binary_files_are_known_by_their_magic),
		cmocka_unit_test(json_may_follow_a_byte_order_mark),
		cmocka_unit_test(a_cut_archive_keeps_its_pauses_and_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
