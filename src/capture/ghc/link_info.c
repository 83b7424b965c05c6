/* The note is a tuple as Haskell shows it: (...,Just "-A8m",RtsOptsSafeOnly,False,...). */
#include "capture/ghc/link_info.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/memory.h"

/*
 * "False" says that GHC generated the main function. A main function in C chooses for itself which
 * options it takes, so the note does not tell.
 */
static const struct {
	const char *text;
	enum ghc_takes_options takes;
} settings[] = {
	{ ",RtsOptsSafeOnly,False,", GHC_TAKES_ARGUMENTS },
	{ ",RtsOptsAll,False,", GHC_TAKES_ARGUMENTS },
	{ ",RtsOptsIgnore,False,", GHC_TAKES_GHCRTS },
	{ ",RtsOptsIgnoreAll,False,", GHC_TAKES_NONE },
	{ ",RtsOptsNone,False,", GHC_TAKES_NONE },
};

static struct ghc_link_info search(const char *file, size_t size)
{
	struct ghc_link_info info = { GHC_TAKES_UNKNOWN, "" };

	for (size_t i = 0; i < ARRAY_SIZE(settings) && !info.takes; i++) {
		const char *at = memmem(file, size, settings[i].text, strlen(settings[i].text));

		if (!at || at == file)
			continue;
		info.takes = settings[i].takes;

		const char *opening =
			at[-1] == '"' ? memrchr(file, '"', (size_t)(at - 1 - file)) : NULL;
		if (opening)
			snprintf(info.built_in_options, sizeof(info.built_in_options), "%.*s",
				 (int)(at - opening - 2), opening + 1);
	}
	return info;
}

struct ghc_link_info ghc_link_info_read(const char *program)
{
	CLEANUP_CLOSE int fd = open(program, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct ghc_link_info info = { GHC_TAKES_UNKNOWN, "" };
	struct stat status;

	if (fd < 0 || fstat(fd, &status) != 0)
		return info;

	char *file = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (file != MAP_FAILED) {
		info = search(file, (size_t)status.st_size);
		munmap(file, (size_t)status.st_size);
	}
	return info;
}
