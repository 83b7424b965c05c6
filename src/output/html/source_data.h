/* The source files of a page. It holds only the lines that it can show. */
#pragma once

#include <jansson.h>

#include "analysis/profile/profile.h"
#include "base/dictionary.h"

/* Starts zeroed. Files are known by name, so that several profiles can share them. */
struct page_sources {
	struct dictionary files, wanted_lines;
};

/* The file's index in page_sources_json. The first that is given under a name supplies the text. */
size_t page_sources_add(struct page_sources *sources, const struct profile_file *file);

/* Has the page hold that line of the file, and its neighbours. */
void page_sources_want(struct page_sources *sources, size_t file, int64_t line);

/* For each file: its name, whether it is the application's, and its text by line, or null. */
json_t *page_sources_json(const struct page_sources *sources);

void page_sources_deinit(struct page_sources *sources);
