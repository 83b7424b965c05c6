#include "capture/resources.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "config.h"
#include "wire/hash.h"

#define LARGEST_RESOURCE ((size_t)64 << 20)

static char *own_directory(void)
{
	CLEANUP_FREE char *binary = realpath("/proc/self/exe", NULL);

	return must_strdup(binary ? dirname(binary) : ".");
}

static char *installed_path(const char *name)
{
	CLEANUP_FREE char *directory = own_directory();
	CLEANUP_FREE char *path = must_format("%s/%s/%s", directory, RESOURCES_FROM_BINDIR, name);

	return realpath(path, NULL);
}

struct error *resource_find(const char *name, char **path)
{
	CLEANUP_FREE char *directory = own_directory();
	CLEANUP_FREE char *built = must_format("%s/%s", directory, name);

	*path = access(built, F_OK) == 0 ? TAKE(built) : installed_path(name);
	if (!*path && access("/proc/self/exe", F_OK) != 0)
		return error_new("cannot find %s, because /proc is not mounted", name);
	if (!*path)
		return error_new("cannot find %s in %s or %s/%s; reinstall pausewatch", name,
				 directory, directory, RESOURCES_FROM_BINDIR);
	return NULL;
}

/* The path must be free of symbolic links. */
static bool is_public_and_safe(const char *path)
{
	CLEANUP_FREE char *part = must_strdup(path);

	if (strpbrk(path, " \t\n\v\f\r"))
		return false;
	for (char *cut = part + strlen(part); cut && cut > part; cut = strrchr(part, '/')) {
		struct stat status;

		*cut = '\0';
		if (lstat(part, &status) != 0 || S_ISLNK(status.st_mode))
			return false;
		mode_t needed = S_ISDIR(status.st_mode) ? S_IXGRP | S_IXOTH : S_IRGRP | S_IROTH;
		bool shared = status.st_mode & (S_IWGRP | S_IWOTH) && !(status.st_mode & S_ISVTX);
		if ((status.st_mode & needed) != needed || shared ||
		    (status.st_uid != 0 && status.st_uid != geteuid()))
			return false;
	}
	return true;
}

static struct error *make_public_directory(const char *path)
{
	if (mkdir(path, 0755) == 0)
		chmod(path, 0755);
	else if (errno != EEXIST)
		return error_from_errno("cannot create %s", path);
	if (!is_public_and_safe(path))
		return error_new("%s can be changed by another user, or not read by all", path);
	return NULL;
}

/* With no directory, it only adds the content to *hash. */
static struct error *copy_resource(const char *name, const char *directory, uint64_t *hash)
{
	CLEANUP_FREE char *original = NULL;
	CLEANUP_FREE char *bytes = NULL;
	size_t size;
	struct error *err = resource_find(name, &original);

	if (err || (err = file_read(original, LARGEST_RESOURCE, &bytes, &size)))
		return err;
	*hash = hash_bytes(*hash, bytes, size);
	if (!directory)
		return NULL;

	/* The copy gets a new modification time, so that cleaners of temporary folders keep it. */
	CLEANUP_FREE char *copy = must_format("%s/%s", directory, name);
	if (is_public_and_safe(copy) && utimensat(AT_FDCWD, copy, NULL, 0) == 0)
		return NULL;
	return file_replace(copy, bytes, size, 0644);
}

/* The folder is named by its content, so a running program never sees its files change. */
static struct error *publish_under(const char *base, const char *const *names, uint64_t hash,
				   char **ret)
{
	CLEANUP_FREE char *real_base = realpath(base, NULL);
	struct statvfs mount;

	if (!real_base || statvfs(real_base, &mount) != 0)
		return error_from_errno("cannot use %s", base);
	if (mount.f_flag & ST_NOEXEC)
		return error_new("%s is mounted noexec", base);

	CLEANUP_FREE char *own = must_format("%s/pausewatch-%u", real_base, geteuid());
	CLEANUP_FREE char *directory = must_format("%s/%016" PRIx64, own, hash);
	struct error *err = make_public_directory(own);
	if (!err)
		err = make_public_directory(directory);
	for (; !err && *names; names++)
		err = copy_resource(*names, directory, &hash);
	if (!err)
		*ret = TAKE(directory);
	return err;
}

static char *usable_installed_directory(const char *const *names)
{
	char *directory = NULL;

	for (; *names; names++) {
		CLEANUP_FREE char *found = NULL;
		CLEANUP(error_freep) struct error *err = resource_find(*names, &found);
		CLEANUP_FREE char *installed = installed_path(*names);

		free(TAKE(directory));
		if (err || !installed || strcmp(found, installed) != 0 ||
		    !is_public_and_safe(installed))
			return NULL;
		directory = must_strdup(dirname(installed));
	}
	return directory;
}

struct error *resource_publish(const char *const *names, char **directory)
{
	*directory = usable_installed_directory(names);
	return *directory ? NULL : resource_publish_copy(names, 0, directory);
}

struct error *resource_publish_copy(const char *const *names, unsigned copy, char **directory)
{
	const char *const bases[] = { "/var/tmp", "/tmp", file_scratch_directory() };
	uint64_t hash = HASH_SEED + copy;
	struct error *err = NULL;

	for (const char *const *name = names; *name; name++)
		if ((err = copy_resource(*name, NULL, &hash)))
			return err;
	for (size_t i = 0; i < ARRAY_SIZE(bases); i++) {
		error_free(err);
		err = publish_under(bases[i], names, hash, directory);
		if (!err)
			return NULL;
	}
	err = error_wrap(err, "found no place for the agent that every user can read");
	return error_advise(err, "install pausewatch under a prefix such as /usr/local");
}
