#include "output/html/source_data.h"

#include <inttypes.h>

#include "base/json.h"
#include "output/format/label.h"

#define CONTEXT_LINES 3
#define MOST_LINE_BYTES 500
/* Files that come after so much text have none. */
#define MOST_SOURCE_BYTES 1500000

struct page_file {
	size_t index;
	const struct profile_file *file;
};

size_t page_sources_add(struct page_sources *sources, const struct profile_file *file)
{
	size_t size = strlen(file->name) + 1;
	struct page_file *known = dictionary_find(&sources->files, file->name, size);

	if (!known) {
		known = dictionary_add(&sources->files, file->name, size, sizeof(*known));
		*known = (struct page_file){ sources->files.values.count - 1, file };
	}
	return known->index;
}

void page_sources_want(struct page_sources *sources, size_t file, int64_t line)
{
	for (int64_t offset = -CONTEXT_LINES; offset <= CONTEXT_LINES; offset++) {
		const int64_t key[] = { (int64_t)file, measure_min(line, MEASURE_MAX) + offset };

		if (!dictionary_find(&sources->wanted_lines, key, sizeof(key)))
			dictionary_add(&sources->wanted_lines, key, sizeof(key), 1);
	}
}

static json_t *text_json(const struct page_sources *sources, const struct page_file *file,
			 size_t *bytes)
{
	const char *rest = file->file->text;

	if (!rest || *bytes > MOST_SOURCE_BYTES)
		return json_null();

	json_t *lines = json_object();
	for (int64_t number = 1; *rest; number++) {
		const int64_t key[] = { (int64_t)file->index, number };
		size_t length = strcspn(rest, "\n");

		if (dictionary_find(&sources->wanted_lines, key, sizeof(key))) {
			bool cut = length > MOST_LINE_BYTES;
			CLEANUP_FREE char *line =
				must_format("%.*s%s", cut ? MOST_LINE_BYTES : (int)length, rest,
					    cut ? "…" : "");

			json_put(lines, label_format("%" PRId64, number).text, json_text(line));
			*bytes += strlen(line);
		}
		rest += length + (rest[length] == '\n');
	}
	return lines;
}

json_t *page_sources_json(const struct page_sources *sources)
{
	json_t *files = json_array();
	size_t bytes = 0;

	ARRAY_FOR_EACH(value, sources->files.values) {
		const struct page_file *file = *value;

		json_array_append_new(files,
				      json_pack("{so sb so}", "name", json_text(file->file->name),
						"is_app", file->file->is_app, "text",
						text_json(sources, file, &bytes)));
	}
	return files;
}

void page_sources_deinit(struct page_sources *sources)
{
	dictionary_deinit(&sources->files);
	dictionary_deinit(&sources->wanted_lines);
}
