/* Reads our own snapshots, whose format is in docs/heap.md. Only a whole one is handed on. */
#include <stdlib.h>

#include "input/heap/formats.h"
#include "wire/hash.h"
#include "wire/heap_records.h"

struct reader {
	struct byte_source *source;
	uint64_t checksum;
	bool cut, damaged;
	struct heap_graph graph;
	ARRAY(uint32_t) texts; /* The file may repeat a text, so it has numbers of its own. */
	uint64_t highest_object;
	int64_t bytes;
};

static void reader_deinit(struct reader *reader)
{
	heap_graph_deinit(&reader->graph);
	free(reader->texts.items);
}

/* After a failure these give 0, which ends every loop. */
static uint8_t read_byte(struct reader *reader)
{
	int byte = reader->damaged ? 0 : byte_source_next(reader->source);

	if (byte == EOF) {
		reader->cut = reader->damaged = true;
		return 0;
	}
	reader->checksum = hash_word(reader->checksum, (uint8_t)byte);
	return (uint8_t)byte;
}

static uint64_t read_number(struct reader *reader, uint64_t most)
{
	uint64_t number = 0;
	uint8_t byte = 0x80;

	for (int shift = 0; byte & 0x80 && shift < 64; shift += 7) {
		byte = read_byte(reader);
		number |= (uint64_t)(byte & 0x7f) << shift;
	}
	reader->damaged |= byte & 0x80 || number > most;
	return reader->damaged ? 0 : number;
}

static void read_text(struct reader *reader, char *text, size_t size)
{
	size_t length = read_number(reader, size - 1);

	for (size_t i = 0; i < length; i++)
		text[i] = (char)read_byte(reader);
	text[length] = '\0';
}

static uint32_t read_text_number(struct reader *reader)
{
	uint64_t number = read_number(reader, UINT32_MAX);

	reader->damaged |= number >= reader->texts.count;
	return reader->damaged ? 0 : reader->texts.items[number];
}

static uint32_t read_object_number(struct reader *reader)
{
	uint64_t number = read_number(reader, HEAP_MOST_ITEMS);

	if (number > reader->highest_object)
		reader->highest_object = number;
	return (uint32_t)number;
}

static void read_object(struct reader *reader)
{
	struct heap_graph *graph = &reader->graph;
	struct heap_object *object = ARRAY_PUSH(graph->objects);
	uint32_t to;

	object->class_text = read_text_number(reader);
	object->bytes = (int64_t)read_number(reader, (uint64_t)(HEAP_MOST_BYTES - reader->bytes));
	reader->bytes += object->bytes;
	while (graph->references.count < HEAP_MOST_ITEMS && (to = read_object_number(reader)))
		*ARRAY_PUSH(graph->references) = to;
	object->references_end = (uint32_t)graph->references.count;
	reader->damaged |= graph->references.count == HEAP_MOST_ITEMS ||
			   graph->objects.count == HEAP_MOST_ITEMS;
}

static void read_record(struct reader *reader, uint8_t tag)
{
	struct heap_graph *graph = &reader->graph;
	char text[HEAP_LONGEST_TEXT + 1];
	struct heap_name *name;

	switch (tag) {
	case HEAP_TAG_PROCESS:
		graph->origin.pid = (int64_t)read_number(reader, INT32_MAX);
		graph->origin.unix_ns = (int64_t)read_number(reader, MEASURE_MAX);
		read_text(reader, graph->origin.description, sizeof(graph->origin.description));
		break;
	case HEAP_TAG_TEXT:
		read_text(reader, text, sizeof(text));
		*ARRAY_PUSH(reader->texts) = text_table_number(&graph->texts, text);
		break;
	case HEAP_TAG_OBJECT:
		read_object(reader);
		break;
	case HEAP_TAG_STACK:
		*ARRAY_PUSH(graph->stack_owners) = read_object_number(reader);
		break;
	case HEAP_TAG_NAME:
		name = ARRAY_PUSH(graph->names);
		name->from = read_object_number(reader);
		name->to = read_object_number(reader);
		name->text = read_text_number(reader);
		break;
	case HEAP_TAG_STOP:
		graph->origin.stopped_ns = (int64_t)read_number(reader, MEASURE_MAX);
		break;
	default:
		reader->damaged = true;
	}
}

static struct error *read_one(struct byte_source *source, struct heap_receiver receiver)
{
	CLEANUP(reader_deinit) struct reader reader = { .source = source, .checksum = HASH_SEED };
	uint8_t tag;

	reader.graph.origin = (struct heap_origin){ UNMEASURED, UNMEASURED, UNMEASURED, "" };
	for (const char *magic = HEAP_MAGIC; *magic; magic++)
		if (read_byte(&reader) != (uint8_t)*magic)
			reader.damaged = true;

	uint64_t format = read_number(&reader, UINT32_MAX);
	if (!reader.damaged && format != HEAP_FORMAT)
		return error_new("it is a snapshot of format %u, and this pausewatch reads format "
				 "%d; use the version that took it",
				 (unsigned)format, HEAP_FORMAT);
	while (!reader.damaged && (tag = read_byte(&reader)) != HEAP_TAG_END)
		read_record(&reader, tag);

	uint64_t expected = reader.checksum, stored = 0;
	for (int shift = 0; shift < 64; shift += 8)
		stored |= (uint64_t)read_byte(&reader) << shift;
	if (reader.cut)
		return error_new("the snapshot is cut off; copy it again, or take a new one");
	if (reader.damaged || stored != expected ||
	    reader.highest_object >= reader.graph.objects.count)
		return error_new("the snapshot is damaged; copy it again, or take a new one");
	return receiver.take_graph(receiver.context, &reader.graph);
}

static struct error *read_all(struct byte_source *source, struct heap_receiver receiver)
{
	struct error *err = NULL;

	while (!err && byte_source_peek(source) != EOF)
		err = read_one(source, receiver);
	return err;
}

const struct heap_format heap_snapshot_format = { HEAP_MAGIC, read_all };
