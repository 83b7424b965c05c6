#include "bench/ruby_bench/entries.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <yaml.h>

#include "base/file.h"
#include "base/text.h"

/* libyaml's time grows with the square of the nesting, so both are bounded. */
#define LARGEST_YAML (1 << 20)
#define DEEPEST_YAML 32

DEFINE_CLEANUP(DIR *, closedir)

static bool is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static struct error *list_folder(const char *path, struct strings *names)
{
	CLEANUP(closedirp) DIR *folder = opendir(path);

	if (!folder)
		return error_from_errno("cannot read %s", path);
	for (const struct dirent *item; (item = readdir(folder));)
		if (item->d_name[0] != '.')
			strings_add(names, item->d_name);
	return NULL;
}

static void add_script(struct suite_entries *entries, const char *path, const char *folder,
		       const char *file)
{
	struct suite_entry *entry = ARRAY_PUSH(*entries);
	int stem = (int)(strlen(file) - strlen(".rb"));

	entry->script = must_format("%s/%s", path, file);
	entry->folder = must_strdup(folder);
	if (folder && text_equal(file, "benchmark.rb"))
		entry->name = must_strdup(folder);
	else
		entry->name = must_format("%s%s%.*s", folder ?: "", folder ? "-" : "", stem, file);
}

/* A folder holds one benchmark.rb, or else each script in it is a benchmark. */
static struct error *add_folder(struct suite_entries *entries, const char *path, const char *name)
{
	CLEANUP(strings_clear) struct strings files = { 0 };
	struct error *err = list_folder(path, &files);
	bool has_one = strings_find(&files, "benchmark.rb") < files.count;

	ARRAY_FOR_EACH(file, files)
		if (has_one ? text_equal(*file, "benchmark.rb") : text_ends_with(*file, ".rb"))
			add_script(entries, path, name, *file);
	return err;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct suite_entry *)a)->name, ((const struct suite_entry *)b)->name);
}

static struct error *find_scripts(const char *path, struct suite_entries *entries)
{
	CLEANUP(strings_clear) struct strings names = { 0 };
	struct error *err = list_folder(path, &names);

	for (size_t i = 0; !err && i < names.count; i++) {
		CLEANUP_FREE char *inner = must_format("%s/%s", path, names.items[i]);

		if (is_folder(inner))
			err = add_folder(entries, inner, names.items[i]);
		else if (text_ends_with(inner, ".rb"))
			add_script(entries, path, NULL, names.items[i]);
	}
	if (entries->count)
		qsort(entries->items, entries->count, sizeof(*entries->items), by_name);
	return err;
}

static const char *scalar_of(const yaml_node_t *node)
{
	return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value
						      : NULL;
}

/* The last pair with a key counts. A mapping that is merged in with "<<" fills what is missing. */
static yaml_node_t *value_at(yaml_document_t *document, const yaml_node_t *mapping, const char *key)
{
	yaml_node_t *value = NULL;

	for (int merges = 0; merges < DEEPEST_YAML && !value; merges++) {
		if (!mapping || mapping->type != YAML_MAPPING_NODE)
			break;
		const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start,
				       *end = mapping->data.mapping.pairs.top;

		for (mapping = NULL; pair < end; pair++) {
			const char *name = scalar_of(yaml_document_get_node(document, pair->key));

			if (text_equal(name, key))
				value = yaml_document_get_node(document, pair->value);
			else if (text_equal(name, "<<"))
				mapping = yaml_document_get_node(document, pair->value);
		}
	}
	return value;
}

static bool is_true(const yaml_node_t *node)
{
	const char *text = scalar_of(node) ?: "";

	return !strcasecmp(text, "true") || !strcasecmp(text, "yes") || !strcasecmp(text, "on");
}

static void describe(struct suite_entry *entry, yaml_document_t *document)
{
	const yaml_node_t *keys =
		value_at(document, yaml_document_get_root_node(document), entry->name);

	entry->category = must_strdup(scalar_of(value_at(document, keys, "category")));
	entry->harness = must_strdup(scalar_of(value_at(document, keys, "default_harness")));
	entry->ractor = is_true(value_at(document, keys, "ractor"));
	entry->ractor_only = is_true(value_at(document, keys, "ractor_only"));
	entry->no_pinning = is_true(value_at(document, keys, "no_pinning"));
}

static void start_parser(yaml_parser_t *parser, const char *text, size_t size)
{
	must(yaml_parser_initialize(parser) ? parser : NULL);
	yaml_parser_set_input_string(parser, (const unsigned char *)text, size);
}

static bool is_nested_too_deeply(const char *text, size_t size)
{
	CLEANUP(yaml_parser_delete) yaml_parser_t parser;
	yaml_event_t event;
	int depth = 0;

	start_parser(&parser, text, size);
	while (depth <= DEEPEST_YAML && yaml_parser_parse(&parser, &event) &&
	       event.type != YAML_NO_EVENT) {
		depth += event.type == YAML_MAPPING_START_EVENT ||
			 event.type == YAML_SEQUENCE_START_EVENT;
		depth -= event.type == YAML_MAPPING_END_EVENT ||
			 event.type == YAML_SEQUENCE_END_EVENT;
		yaml_event_delete(&event);
	}
	return depth > DEEPEST_YAML;
}

static struct error *describe_all(const char *text, size_t size, struct suite_entries *entries)
{
	CLEANUP(yaml_parser_delete) yaml_parser_t parser;
	yaml_document_t document;

	start_parser(&parser, text, size);
	if (is_nested_too_deeply(text, size))
		return error_new("it is nested more than %d levels deep", DEEPEST_YAML);
	if (!yaml_parser_load(&parser, &document))
		return error_new("line %zu is not valid YAML: %s", parser.problem_mark.line + 1,
				 parser.problem ?: "out of memory");

	const yaml_node_t *root = yaml_document_get_root_node(&document);
	bool is_mapping = !root || root->type == YAML_MAPPING_NODE;
	ARRAY_FOR_EACH(entry, *entries)
		describe(entry, &document);
	yaml_document_delete(&document);
	return is_mapping ? NULL : error_new("it must map each benchmark's name to its settings");
}

struct error *suite_entries_read(const char *checkout, struct suite_entries *entries)
{
	CLEANUP_FREE char *root = realpath(checkout, NULL);

	if (!root)
		return error_from_errno("cannot find the suite %s", checkout);

	CLEANUP_FREE char *folder = must_format("%s/benchmarks", root);
	CLEANUP_FREE char *path = must_format("%s/benchmarks.yml", root);
	CLEANUP_FREE char *text = NULL;
	size_t size;
	struct error *err = file_read(path, LARGEST_YAML, &text, &size);

	if (!err)
		err = find_scripts(folder, entries);
	if (err)
		return error_advise(err, "--suite takes a checkout of ruby-bench, or a folder like "
					 "it, with benchmarks/ and benchmarks.yml");
	return error_wrap(describe_all(text, size, entries), "cannot read %s", path);
}

void suite_entries_deinit(struct suite_entries *entries)
{
	ARRAY_FOR_EACH(entry, *entries) {
		free(entry->name);
		free(entry->script);
		free(entry->folder);
		free(entry->category);
		free(entry->harness);
	}
	free(entries->items);
}
