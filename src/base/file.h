/* Whole-file operations. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"

/*
 * Reads the file and adds a NUL. The caller frees *text. A file of more than `limit` bytes fails
 * with EFBIG. `size` may be NULL.
 */
[[nodiscard]] struct error *file_read(const char *path, size_t limit, char **text, size_t *size);

/* Replaces the file in one step (see staged_file.h). The mode is not masked by the umask. */
[[nodiscard]] struct error *file_replace(const char *path, const void *bytes, size_t size,
					 mode_t mode);

/* It exists, and is not a regular file that could be replaced: a pipe, a device, /dev/stdout. */
bool file_is_stream(const char *path);

/* The mode that the umask leaves a new file. */
mode_t file_default_mode(void);

/* These return false, or -1, with errno set. */
bool file_write_all(int fd, const void *bytes, size_t size);
bool file_copy_rest(int from, int to);
/* An unnamed file in TMPDIR, gone once it is closed. */
int file_open_scratch(void);
/* The same with a name, which the caller gives to temporary_remove and frees. NULL on failure. */
int file_create_scratch(char **path);

const char *file_scratch_directory(void);

/* Whether it is an ELF file that can be read, with these bytes somewhere in it. */
bool file_is_elf_with(const char *path, const void *bytes, size_t size);
