#include "compare/files/results_json.h"

#include <unistd.h>

#include "base/json_outline.h"
#include "compare/files/results_file.h"
#include "compare/files/ruby_bench.h"

#define LARGEST_FILE_MB 256
/* Once parsed, real results take up to 13 times their size, and empty arrays 45 times. */
#define MOST_GROWTH 18
/* A file that takes less is simply parsed, which gives the most exact message. */
#define SMALL_PARSED_BYTES ((size_t)16 << 20)

struct position {
	int fd;
	off_t offset;
};

static size_t read_block(void *buffer, size_t size, void *context)
{
	struct position *position = context;
	ssize_t got = pread(position->fd, buffer, size, position->offset);

	position->offset += got;
	return (size_t)got;
}

static struct error *other_json(void)
{
	return error_new("it is JSON, but neither what `bench` saves with -o nor ruby-bench's");
}

static bool has_key(const struct json_outline *outline, const char *key)
{
	return strings_find(&outline->keys, key) < outline->keys.count;
}

static struct error *check_outline(const struct json_outline *outline)
{
	if (outline->file_bytes > (size_t)LARGEST_FILE_MB << 20)
		return error_new("it is over the limit of %d MB for a results file",
				 LARGEST_FILE_MB);
	if (outline->parsed_bytes < SMALL_PARSED_BYTES)
		return NULL;
	if (!has_key(outline, "kind") && !has_key(outline, "raw_data") &&
	    !has_key(outline, "bench"))
		return other_json();
	if (outline->parsed_bytes / MOST_GROWTH > outline->file_bytes)
		return error_new("it is damaged: it has far more values than results of its size, "
				 "and would take %zu MB of memory",
				 outline->parsed_bytes >> 20);
	return NULL;
}

struct error *results_json_load(int fd, json_t **root)
{
	struct json_outline outline;
	json_error_t problem;
	struct error *err = json_outline_read(fd, &outline);

	if (!err)
		err = check_outline(&outline);
	strings_clear(&outline.keys);
	if (err)
		return err;
	*root = json_load_callback(read_block, &(struct position){ fd, 0 }, 0, &problem);
	if (!*root)
		return error_new("its JSON is damaged on line %d: %s", problem.line, problem.text);
	return results_file_is(*root) || ruby_bench_is(*root) ? NULL : other_json();
}
