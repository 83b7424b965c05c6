#include "cli/source_arguments.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/profile/app.h"
#include "base/source_file.h"
#include "base/text.h"

static const char *without_leading_dot(const char *path)
{
	return text_starts_with(path, "./") ? path + 2 : path;
}

static bool path_ends_with(const char *path, const char *ending)
{
	CLEANUP_FREE char *components = must_format("/%s", ending);

	return text_equal(path, ending) || text_ends_with(path, components);
}

/* From the worst to the best. Only the files with a SOURCE's best match are shown. */
enum match { MATCH_NONE, MATCH_FOLDER_ENDING, MATCH_FOLDER, MATCH_ENDING, MATCH_WHOLE };

/* `real` is the folder's absolute path, or NULL if this machine has no such folder. */
static enum match match_folder(const char *name, const char *typed, const char *real)
{
	CLEANUP_FREE char *folder = must_strdup(typed);
	CLEANUP_FREE char *real_name = realpath(name, NULL);

	for (size_t end = strlen(folder); end > 1 && folder[end - 1] == '/'; end--)
		folder[end - 1] = '\0';
	if (path_below(name, folder) ||
	    (real && (path_below(name, real) || (real_name && path_below(real_name, real)))))
		return MATCH_FOLDER;

	/* A JVM names a file from the root of its source tree. */
	CLEANUP_FREE char *under_root = must_format("%s/%s", folder, name);
	CLEANUP_FREE char *components = must_format("/%s/", folder);
	if (*name != '/' && access(under_root, F_OK) == 0)
		return MATCH_FOLDER;
	return strstr(name, components) ? MATCH_FOLDER_ENDING : MATCH_NONE;
}

static enum match match_source(const struct profile_file *file, const char *source)
{
	CLEANUP_FREE char *real = realpath(source, NULL);
	const char *name = without_leading_dot(file->name), *typed = without_leading_dot(source);

	if (text_equal(name, typed) || text_equal(name, real))
		return MATCH_WHOLE;
	if (path_ends_with(name, typed) || path_ends_with(real ?: typed, name))
		return MATCH_ENDING;
	return *source ? match_folder(name, *typed ? typed : ".", real) : MATCH_NONE;
}

/* Takes the path, which may be NULL. */
static void supply_text(struct annotated_file *entry, char *path)
{
	if (!path || entry->file->text || entry->local_text) {
		free(path);
		return;
	}
	free(entry->local_path);
	entry->local_path = path;
	entry->local_text = source_file_read(AT_FDCWD, path);
}

/* For each file of the ranking that the SOURCE names, fills the entry with the same index. */
static struct error *choose_source(const struct ranking *files, const char *source,
				   struct annotated_file *entries)
{
	size_t matches[MATCH_WHOLE + 1] = { 0 };

	ARRAY_FOR_EACH(file, *files)
		matches[match_source(*file, source)]++;

	enum match best = MATCH_WHOLE;
	while (best != MATCH_NONE && !matches[best])
		best--;
	if (best == MATCH_NONE)
		return error_new("no sample is in %s; leave it out to see the files that have some",
				 source);
	for (size_t i = 0; i < files->count; i++) {
		if (match_source(files->items[i], source) != best)
			continue;
		entries[i].file = files->items[i];
		/* Of several files with the same ending, the text could be any one's. */
		if (best == MATCH_WHOLE || (best == MATCH_ENDING && matches[best] == 1))
			supply_text(&entries[i], must_strdup(source));
	}
	return NULL;
}

struct error *source_arguments_apply(char *const *sources, const struct strings *directories,
				     struct annotation *annotation)
{
	struct ranking files = profile_rank(summary_profile(annotation->summary), PROFILE_FILES,
					    annotation->order);
	CLEANUP_FREE struct annotated_file *entries =
		must_calloc(files.count + 1, sizeof(*entries));
	struct error *err = NULL;

	for (char *const *source = sources; *source && !err; source++)
		err = choose_source(&files, *source, entries);
	for (size_t i = 0; i < files.count; i++) {
		if (!*sources)
			entries[i].file = files.items[i];
		if (!entries[i].file)
			continue;
		supply_text(&entries[i],
			    source_directories_find(directories, entries[i].file->name));
		*ARRAY_PUSH(annotation->files) = entries[i];
	}
	free(files.items);
	return err;
}
