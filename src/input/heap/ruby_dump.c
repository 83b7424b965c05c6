/*
 * Reads what ObjectSpace.dump_all writes. That names classes and modules but no reference, so a
 * path goes by classes: "Shop > Hash" is every Hash that Shop refers to.
 */
#include <stdlib.h>

#include "input/heap/formats.h"
#include "input/heap/ruby_dump_line.h"
#include "wire/heap_records.h"

#define MOST_ANCESTORS 1000
/* Marks an address that may be junk, as an internal object's class is in Ruby 3.1's dump. */
#define MAYBE_NO_OBJECT UINT64_C(1)

enum kind {
	KIND_INTERNAL,
	KIND_FIELDS, /* From Ruby 4.0, it stands between a module and its variables. */
	KIND_MODULE,
	KIND_RECORD, /* Its references are variables or members. */
	KIND_STRING,
	KIND_OTHER,
};

struct entry {
	uint64_t address, class_address;
	uint32_t module; /* Its place among the modules, plus one; 0 if it is none. */
	enum kind kind;
};

struct module {
	uint64_t superclass_address;
	uint32_t name, instance_text; /* Plus one; 0 if there is none yet. */
	bool is_real; /* Neither a singleton class nor the stand-in for an included module. */
};

struct place {
	uint64_t address;
	uint32_t object;
};

struct dump {
	struct heap_graph graph;
	ARRAY(struct entry) entries; /* By object. */
	ARRAY(struct module) modules;
	struct address_list references, roots, stack_roots, globals;
	struct place *by_address;
	int64_t bytes, bad_lines, missing;
};

static void dump_deinit(struct dump *dump)
{
	heap_graph_deinit(&dump->graph);
	free(dump->entries.items);
	free(dump->modules.items);
	free(dump->references.items);
	free(dump->roots.items);
	free(dump->stack_roots.items);
	free(dump->globals.items);
	free(dump->by_address);
}

static enum kind kind_of(const struct dump_line *line)
{
	if (!strcmp(line->type, "IMEMO"))
		return strcmp(line->imemo_type, "fields") ? KIND_INTERNAL : KIND_FIELDS;
	if (!line->class_address || !strcmp(line->type, "ICLASS"))
		return KIND_INTERNAL;
	if (!strcmp(line->type, "CLASS") || !strcmp(line->type, "MODULE"))
		return KIND_MODULE;
	if (!strcmp(line->type, "OBJECT") || !strcmp(line->type, "STRUCT"))
		return KIND_RECORD;
	return strcmp(line->type, "STRING") ? KIND_OTHER : KIND_STRING;
}

static void add_object(struct dump *dump, const struct dump_line *line)
{
	struct entry entry = { line->address, line->class_address, 0, kind_of(line) };

	/* The dump leaves an object's class out of its references. */
	if (line->class_address)
		*ARRAY_PUSH(dump->references) =
			line->class_address | (entry.kind <= KIND_FIELDS ? MAYBE_NO_OBJECT : 0);
	if (entry.kind == KIND_MODULE || line->superclass_address) {
		*ARRAY_PUSH(dump->modules) = (struct module){
			.superclass_address = line->superclass_address,
			.name = *line->name ? 1 + text_table_number(&dump->graph.texts, line->name)
					    : 0,
			.is_real = entry.kind == KIND_MODULE && !line->singleton,
		};
		entry.module = (uint32_t)dump->modules.count;
	}
	if (!strcmp(line->data_type, "VM/thread") || !strcmp(line->data_type, "fiber"))
		*ARRAY_PUSH(dump->graph.stack_owners) = (uint32_t)dump->entries.count;
	dump->bytes += (int64_t)line->memsize;
	*ARRAY_PUSH(dump->entries) = entry;
	*ARRAY_PUSH(dump->graph.objects) =
		(struct heap_object){ .bytes = (int64_t)line->memsize,
				      .references_end = (uint32_t)dump->references.count };
}

static void add_roots(struct dump *dump, const struct dump_line *line, size_t first_reference)
{
	struct address_list *roots =
		strcmp(line->root, "machine_context") ? &dump->roots : &dump->stack_roots;

	for (size_t i = first_reference; i < dump->references.count; i++) {
		*ARRAY_PUSH(*roots) = dump->references.items[i];
		if (!strcmp(line->root, "global_tbl"))
			*ARRAY_PUSH(dump->globals) = dump->references.items[i];
	}
}

static struct error *read_lines(struct dump *dump, struct byte_source *source)
{
	for (struct dump_line line;;) {
		size_t first_reference = dump->references.count;
		enum dump_line_result result = dump_line_read(source, &line, &dump->references);

		if (result == DUMP_LINE_NONE)
			return NULL;
		if (result == DUMP_LINE_CUT)
			return error_new("the dump is cut off, so what holds an object is unknown; "
					 "close the file after ObjectSpace.dump_all");
		if (dump->references.count + dump->roots.count + dump->stack_roots.count +
			    dump->entries.count >=
		    HEAP_MOST_ITEMS)
			return error_new("it has more than 4 billion objects and references");
		if (result == DUMP_LINE_BAD ||
		    line.memsize > (uint64_t)(HEAP_MOST_BYTES - dump->bytes)) {
			dump->bad_lines++;
		} else if (!strcmp(line.type, "ROOT")) {
			add_roots(dump, &line, first_reference);
		} else if (line.address && strcmp(line.type, "SHAPE") != 0 &&
			   strcmp(line.type, "NONE") != 0) {
			add_object(dump, &line);
			continue;
		}
		dump->references.count = first_reference;
	}
}

static int compare_places(const void *a, const void *b)
{
	const struct place *x = a, *y = b;

	return (x->address > y->address) - (x->address < y->address);
}

/* HEAP_ROOTS if there is none. */
static uint32_t object_at(const struct dump *dump, uint64_t address)
{
	const struct place *place = bsearch(&(struct place){ .address = address }, dump->by_address,
					    dump->entries.count, sizeof(*place), compare_places);

	return place ? place->object : HEAP_ROOTS;
}

static void add_reference(struct dump *dump, uint64_t address)
{
	uint32_t object = object_at(dump, address & ~MAYBE_NO_OBJECT);

	if (object == HEAP_ROOTS)
		dump->missing += !(address & MAYBE_NO_OBJECT);
	else
		*ARRAY_PUSH(dump->graph.references) = object;
}

static void resolve_references(struct dump *dump)
{
	size_t next = 0;

	dump->by_address = must_calloc(dump->entries.count, sizeof(struct place));
	for (uint32_t i = 0; i < dump->entries.count; i++)
		dump->by_address[i] = (struct place){ dump->entries.items[i].address, i };
	qsort(dump->by_address, dump->entries.count, sizeof(struct place), compare_places);
	ARRAY_FOR_EACH(address, dump->roots)
		add_reference(dump, *address);
	size_t lasting_roots = dump->graph.references.count;
	ARRAY_FOR_EACH(address, dump->stack_roots)
		add_reference(dump, *address);
	dump->graph.stack_roots = (uint32_t)(dump->graph.references.count - lasting_roots);
	ARRAY_FOR_EACH(object, dump->graph.objects) {
		for (; next < object->references_end; next++)
			add_reference(dump, dump->references.items[next]);
		object->references_end = (uint32_t)dump->graph.references.count;
	}
}

static struct module *module_at(const struct dump *dump, uint64_t address)
{
	uint32_t module = dump->entries.items[object_at(dump, address)].module;

	return module ? &dump->modules.items[module - 1] : NULL;
}

static uint32_t text_around(struct dump *dump, const char *before, uint32_t text, const char *after)
{
	CLEANUP_FREE char *whole =
		must_format("%s%s%s", before, dump->graph.texts.texts.items[text], after);

	return text_table_number(&dump->graph.texts, whole);
}

static uint32_t name_of_class(struct dump *dump, const struct module *module)
{
	bool anonymous = false;

	for (int i = 0; module && i < MOST_ANCESTORS; i++) {
		if (module->is_real && module->name)
			return anonymous ? text_around(dump, "(anonymous ", module->name - 1, ")")
					 : module->name - 1;
		anonymous |= module->is_real;
		module = module_at(dump, module->superclass_address);
	}
	return text_table_number(&dump->graph.texts, "(anonymous class)");
}

static void name_classes(struct dump *dump)
{
	uint32_t internal = text_table_number(&dump->graph.texts, "(internal)");

	for (size_t i = 0; i < dump->entries.count; i++) {
		const struct entry *entry = &dump->entries.items[i];
		struct module *module =
			entry->kind > KIND_FIELDS ? module_at(dump, entry->class_address) : NULL;

		if (module && !module->instance_text)
			module->instance_text = 1 + name_of_class(dump, module);
		dump->graph.objects.items[i].class_text =
			module ? module->instance_text - 1 : internal;
	}
}

static bool is_container(const struct dump *dump, uint32_t object)
{
	enum kind kind = dump->entries.items[object].kind;

	return kind == KIND_RECORD || kind == KIND_OTHER;
}

static void add_name(struct dump *dump, uint32_t from, uint32_t to, uint32_t text)
{
	*ARRAY_PUSH(dump->graph.names) = (struct heap_name){ from, to, text };
}

static void name_references(struct dump *dump)
{
	struct heap_graph *graph = &dump->graph;
	const struct heap_object *objects = graph->objects.items;
	uint32_t nothing = text_table_number(&graph->texts, "");
	uint32_t thread = text_table_number(&graph->texts, "Thread");
	CLEANUP_FREE uint32_t *steps = must_calloc(graph->texts.texts.count, sizeof(*steps));

	ARRAY_FOR_EACH(address, dump->globals) {
		uint32_t object = object_at(dump, *address);

		if (is_container(dump, object))
			add_name(dump, HEAP_ROOTS, object,
				 text_around(dump, "(global variables) > ",
					     objects[object].class_text, ""));
	}
	for (uint32_t from = 1; from < graph->objects.count; from++) {
		const struct entry *entry = &dump->entries.items[from];

		if (entry->kind == KIND_MODULE && dump->modules.items[entry->module - 1].name)
			add_name(dump, HEAP_ROOTS, from,
				 dump->modules.items[entry->module - 1].name - 1);
		if (objects[from].class_text == thread)
			add_name(dump, HEAP_ROOTS, from,
				 text_table_number(&graph->texts, "(threads)"));
		if (entry->kind < KIND_FIELDS || entry->kind > KIND_RECORD)
			continue;
		for (uint32_t i = heap_references_start(graph, from);
		     i < objects[from].references_end; i++) {
			uint32_t to = graph->references.items[i], text = objects[to].class_text;

			if (dump->entries.items[to].kind == KIND_FIELDS)
				add_name(dump, from, to, nothing);
			if (!is_container(dump, to))
				continue;
			steps[text] = steps[text] ?: text_around(dump, " > ", text, "");
			add_name(dump, from, to, steps[text]);
		}
	}
}

static void add_notes(struct dump *dump)
{
	struct strings *notes = &dump->graph.notes;

	strings_add(notes,
		    "A dump has no names of constants or variables, so \"Shop > Hash\" is each "
		    "Hash that Shop refers to. `pausewatch heap -p PID` finds the names.");
	if (dump->bad_lines)
		strings_take(notes, must_format("Lines of the dump that could not be read: %lld.",
						(long long)dump->bad_lines));
	if (dump->missing)
		strings_take(notes, must_format("References to objects that the dump lacks: %lld.",
						(long long)dump->missing));
}

static struct error *read_dump(struct byte_source *source, struct heap_receiver receiver)
{
	CLEANUP(dump_deinit) struct dump dump = { 0 };

	dump.graph.origin =
		(struct heap_origin){ UNMEASURED, UNMEASURED, UNMEASURED, "ObjectSpace.dump_all" };
	(void)ARRAY_PUSH(dump.entries);
	(void)ARRAY_PUSH(dump.graph.objects);

	struct error *err = read_lines(&dump, source);
	if (err)
		return err;
	if (!dump.roots.count)
		return error_new("it is JSON, but lacks the roots that ObjectSpace.dump_all writes "
				 "unless it is given `since:`");
	resolve_references(&dump);
	name_classes(&dump);
	name_references(&dump);
	add_notes(&dump);
	return receiver.take_graph(receiver.context, &dump.graph);
}

const struct heap_format ruby_dump_format = { "{", read_dump };
