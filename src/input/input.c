#include "input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/temporary.h"
#include "base/text.h"
#include "input/envelopes.h"
#include "input/log_set.h"
#include "logs/formats.h"
#include "recording/read/reader.h"
#include "wire/hash.h"

#define START_SIZE 256
#define MOST_LINES_TO_TELL_JSON 2000

struct input {
	char *path;
	char *copy_path; /* Of a scratch copy, for as long as that needs a name. */
	int fd;
	char start[START_SIZE];
	bool is_copy, is_json;
};

static void remove_copy_path(struct input *input)
{
	if (input->copy_path)
		temporary_remove(input->copy_path);
	free(TAKE(input->copy_path));
}

/* Points the input at a new, empty scratch file. The caller closes the previous descriptor. */
static bool move_to_scratch(struct input *input)
{
	remove_copy_path(input);
	input->is_copy = true;
	input->fd = file_create_scratch(&input->copy_path);
	return input->fd >= 0;
}

/* SQLite needs a file that it can seek in, so a pipe is copied to one. */
static struct error *copy_stream(struct input *input)
{
	CLEANUP_CLOSE int pipe_fd = input->fd;

	if (!move_to_scratch(input) || !file_copy_rest(pipe_fd, input->fd))
		return error_from_errno("cannot copy a stream to %s", file_scratch_directory());
	return NULL;
}

/* A leading brace is not enough: a JDK 8 log can start with "{Heap before GC". */
static bool starts_json(const char *start)
{
	const char *at = start + strspn(start, " \t\r\n");

	if (*at++ != '{' || strstr(at, "\"log\":") || strstr(at, "\"MESSAGE\"") ||
	    strstr(at, "\"__CURSOR\""))
		return false;
	return strchr("\"}", at[strspn(at, " \t\r\n")]) != NULL;
}

static bool seek_wrapped_record(void *found, const struct opened_line *opened)
{
	struct log_record record;

	*(bool *)found = opened->was_wrapped && log_format_of_record(opened->line, NULL, &record) &&
			 record.start == opened->line.text;
	return !*(bool *)found && opened->number < MOST_LINES_TO_TELL_JSON;
}

static bool is_export_of_log_service(const struct input *input)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	CLEANUP(error_freep) struct error *err = byte_stream_open(input->fd, &stream);
	bool found = false;

	if (!err)
		err = envelopes_each_line(stream, seek_wrapped_record, &found);
	return found;
}

static struct error *copy_unpacked(struct input *input, struct byte_stream *stream,
				   const char *start, size_t size)
{
	CLEANUP_CLOSE int packed __attribute__((unused)) = input->fd;

	if (!move_to_scratch(input) || !file_write_all(input->fd, start, size))
		return error_from_errno("cannot unpack it to %s", file_scratch_directory());

	struct error *err = byte_stream_copy_rest(stream, input->fd);
	if (!err && byte_stream_was_cut(stream))
		return error_new("it is cut off in the middle of its compressed data");
	return err;
}

/* A recording or JSON needs its plain bytes in a file. A log is unpacked as it is read. */
static struct error *unpack_unless_log(struct input *input)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	char start[START_SIZE] = "";
	size_t size;
	struct error *err = byte_stream_open(input->fd, &stream);

	if (err && err->code == EISDIR) {
		error_free(err);
		return NULL;
	}
	if (err || (err = byte_stream_read(stream, start, sizeof(start) - 1, &size)))
		return err;
	input->is_json = starts_json(start) && !is_export_of_log_service(input);
	if (text_equal(start, input->start) ||
	    !(text_equal(start, RECORDING_MAGIC) || input->is_json))
		return NULL;
	memcpy(input->start, start, sizeof(start));
	return copy_unpacked(input, stream, start, size);
}

struct error *input_open(const char *path, struct input **ret)
{
	CLEANUP(input_closep) struct input *input = must_calloc(1, sizeof(*input));
	bool is_stdin = !strcmp(path, "-");
	struct stat status;

	input->path = must_strdup(path);
	input->fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (input->fd < 0 || fstat(input->fd, &status) != 0)
		return error_from_errno("cannot open %s", path);
	if (S_ISDIR(status.st_mode))
		return error_new("%s is a folder; name the files in it", path);

	struct error *err = is_stdin || !S_ISREG(status.st_mode) ? copy_stream(input) : NULL;
	if (err)
		return err;

	ssize_t got = pread(input->fd, input->start, sizeof(input->start) - 1, 0);
	if (got < 0)
		return error_from_errno("cannot read %s", path);
	if (!got)
		return error_coded(ENODATA,
				   error_new("%s is empty", is_stdin ? "standard input" : path));
	if ((err = unpack_unless_log(input)))
		return error_wrap(err, "cannot read %s", path);
	/* Only SQLite needs a name. Any other copy is unlinked now, so SIGKILL cannot leave it. */
	if (!text_equal(input->start, RECORDING_MAGIC))
		remove_copy_path(input);
	*ret = TAKE(input);
	return NULL;
}

void input_close(struct input *input)
{
	remove_copy_path(input);
	free(input->path);
	closep(&input->fd);
	free(input);
}

int input_fd(const struct input *input)
{
	return input->fd;
}

uint64_t input_fingerprint(const struct input *input)
{
	char block[65536];
	uint64_t hash = HASH_SEED;
	ssize_t got;

	for (off_t at = 0; (got = pread(input->fd, block, sizeof(block), at)) > 0; at += got)
		hash = hash_bytes(hash, block, (size_t)got);
	return hash;
}

bool input_is_json(const struct input *input)
{
	return input->is_json;
}

bool input_is_recording(const struct input *input)
{
	return !strcmp(input->start, RECORDING_MAGIC);
}

bool input_is_at_its_path(const struct input *input)
{
	return !input->is_copy;
}

struct bare_lines {
	bool (*take)(void *context, struct line line);
	void *context;
};

static bool take_bare(void *self, const struct opened_line *opened)
{
	const struct bare_lines *lines = self;

	return lines->take(lines->context, opened->line);
}

struct error *input_each_line(const struct input *input,
			      bool (*take)(void *context, struct line line), void *context)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = byte_stream_open(input->fd, &stream);

	if (err)
		return err;
	if (input->is_json)
		return log_each_line(byte_stream_reader(stream), take, context);
	return envelopes_each_line(stream, take_bare, &(struct bare_lines){ take, context });
}

/* The caller names the file in an error, so the set need not. */
static struct error *without_name(struct error *err, const char *path)
{
	CLEANUP_FREE char *start = must_format("cannot read %s: ", path);

	if (err && text_starts_with(err->message, start))
		memmove(err->message, err->message + strlen(start),
			strlen(err->message) - strlen(start) + 1);
	return err;
}

struct error *input_read_events(struct input *input, struct time_filter filter, struct sink sink)
{
	if (input_is_recording(input))
		return recording_read(input->copy_path ?: input->path, filter, sink);

	CLEANUP(log_set_destroyp) struct log_set *logs = log_set_create();
	struct error *err =
		log_set_add(logs, (struct log_file){ .name = input->path, .fd = input->fd });

	if (err || (err = log_set_check(logs, false)) ||
	    (err = log_set_read(logs, log_set_size(logs), sink)))
		return without_name(err, input->path);
	log_set_finish(logs, sink);
	return NULL;
}
