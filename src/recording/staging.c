#include "recording/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recording/write/schema_sql.h"

/* Each table takes a page at least, so a small file needs small pages. */
#define SMALL_FILE_BYTES (1 << 20)

static struct error *create_tables(const char *path, int64_t max_bytes)
{
	CLEANUP(sqlite3_closep) sqlite3 *db = NULL;
	CLEANUP_FREE char *sql = schema_create_sql();
	struct error *err = database_open(path, SQLITE_OPEN_READWRITE, &db);

	if (!err)
		err = database_run(db, max_bytes < SMALL_FILE_BYTES ? "PRAGMA page_size = 512"
								    : "PRAGMA page_size = 2048");
	if (!err)
		err = database_run(db, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
	return err ? err : database_run(db, sql);
}

struct error *staging_init(struct staging *staging, const char *path, int64_t max_bytes)
{
	struct stat status;

	*staging = (struct staging){ .path = realpath(path, NULL), .fd = -1 };
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return error_new("it is not a regular file");
	if (!staging->path)
		staging->path = must_strdup(path);

	CLEANUP_FREE char *staged = must_format("%s.XXXXXX", staging->path);
	staging->fd = mkostemp(staged, O_CLOEXEC);
	if (staging->fd < 0)
		return error_from_errno("cannot create a file there");
	staging->staged_path = TAKE(staged);
	flock(staging->fd, LOCK_EX | LOCK_NB);
	return create_tables(staging->staged_path, max_bytes);
}

/* A journal belongs to the file of the same name: left behind, it would be applied to ours. */
static bool set_aside(const char *path)
{
	CLEANUP_FREE char *old = must_format("%s.old", path);
	CLEANUP_FREE char *journal = must_format("%s-journal", path);
	CLEANUP_FREE char *old_journal = must_format("%s-journal", old);

	if (rename(path, old) != 0)
		return errno == ENOENT && (unlink(journal) == 0 || errno == ENOENT);
	unlink(old_journal);
	return rename(journal, old_journal) == 0 || errno == ENOENT;
}

struct error *staging_publish(struct staging *staging, bool keep_previous)
{
	if (keep_previous && !set_aside(staging->path))
		return error_from_errno("cannot keep the previous file as .old");
	if (rename(staging->staged_path, staging->path) != 0)
		return error_from_errno("cannot rename %s", staging->staged_path);
	free(TAKE(staging->staged_path));
	return NULL;
}

void staging_deinit(struct staging *staging)
{
	if (staging->staged_path)
		unlink(staging->staged_path);
	free(staging->staged_path);
	free(staging->path);
	closep(&staging->fd);
}

bool staging_is_being_written(const char *path)
{
	CLEANUP_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	return fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}
