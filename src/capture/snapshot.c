#include "capture/snapshot.h"

#include <endian.h>
#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "capture/method.h"
#include "os/memory_room.h"
#include "os/procfs.h"
#include "os/ptrace/refusal.h"
#include "wire/hash.h"
#include "wire/heap_records.h"

/* The walk needs up to a third as much memory as the program has. */
#define WALK_SHARE 3

struct error *snapshot_file_add(struct snapshot_file *file, const void *records, size_t size)
{
	for (size_t i = 0; i < size; i++)
		file->checksum = hash_word(file->checksum, ((const uint8_t *)records)[i]);
	return file_write_all(file->fd, records, size) ? NULL : error_from_errno("cannot store it");
}

static struct error *add_numbers(struct snapshot_file *file, const uint64_t *numbers, size_t count)
{
	struct error *err = NULL;

	for (size_t i = 0; !err && i < count; i++) {
		uint8_t bytes[HEAP_LONGEST_NUMBER];

		err = snapshot_file_add(file, bytes, heap_encode_number(numbers[i], bytes));
	}
	return err;
}

static bool rewind_file(struct snapshot_file *file)
{
	file->checksum = HASH_SEED;
	return ftruncate(file->fd, file->start) == 0 && lseek(file->fd, file->start, SEEK_SET) >= 0;
}

struct error *snapshot_file_begin(struct snapshot_file *file, pid_t pid, const char *description)
{
	const uint64_t numbers[] = { HEAP_FORMAT, HEAP_TAG_PROCESS, (uint64_t)pid,
				     (uint64_t)clock_ns(CLOCK_REALTIME), strlen(description) };

	if (!rewind_file(file))
		return error_from_errno("cannot store it");
	return snapshot_file_add(file, HEAP_MAGIC, strlen(HEAP_MAGIC))
		       ?: add_numbers(file, numbers, ARRAY_SIZE(numbers))
		       ?: snapshot_file_add(file, description, strlen(description));
}

struct error *snapshot_file_end(struct snapshot_file *file, int64_t stopped_ns)
{
	const uint64_t numbers[] = { HEAP_TAG_STOP, (uint64_t)stopped_ns, HEAP_TAG_END };
	struct error *err = add_numbers(file, numbers, ARRAY_SIZE(numbers));
	uint64_t checksum = htole64(file->checksum);

	return err ?: snapshot_file_add(file, &checksum, sizeof(checksum));
}

static struct error *choose_memory_limit(pid_t pid, struct snapshot_limits *limits)
{
	int64_t room = memory_room(pid), resident = procfs_status(pid, "RssAnon") * 1024;

	limits->memory_bytes = room < 0 ? resident : room / 2;
	if (limits->memory_bytes >= resident / WALK_SHARE)
		return NULL;
	return error_new("only %lld MiB of memory is left for it, and a snapshot may need %lld; "
			 "--max-memory tries all the same",
			 (long long)room >> 20, (long long)resident / WALK_SHARE >> 20);
}

static struct error *take(struct remote *remote, struct snapshot_limits limits,
			  struct snapshot_file *file)
{
	if (procfs_has_ended(remote->pidfd))
		return error_new("it has ended");

	struct error *err = remote_read_mappings(remote);
	if (err && err->code == EACCES) {
		error_free(err);
		return refusal_explain(remote->pid);
	}
	if (!err && !limits.memory_bytes)
		err = choose_memory_limit(remote->pid, &limits);
	for (const struct capture_method *const *row = capture_methods; !err && *row; row++) {
		const struct capture_method *method = *row;

		if (method->is_in && !method->is_in(remote))
			continue;
		if (method->heap_tool)
			return error_new("%s", method->heap_tool);
		if (method->take_snapshot)
			return method->take_snapshot(remote, &limits, file);
	}
	return err ?: error_new("it runs no runtime whose heap can be read");
}

struct error *snapshot_take(struct remote *remote, struct snapshot_limits limits, int fd)
{
	struct snapshot_file file = { .fd = fd, .start = lseek(fd, 0, SEEK_END) };
	struct error *err = take(remote, limits, &file);

	if (err)
		rewind_file(&file);
	return err;
}
