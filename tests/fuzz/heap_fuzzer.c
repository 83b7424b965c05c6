/* One format of heap file, named by -DFORMAT, through to the report as text and JSON. */
#include <endian.h>
#include <stdlib.h>

#include "fuzz.h"
#include "input/byte_stream.h"
#include "input/heap/formats.h"
#include "output/heap/heap.h"
#include "wire/hash.h"

static struct error *take_graph(void *context, struct heap_graph *graph)
{
	struct holders *holders = context;

	if (holders->snapshot_count < HEAP_MOST_SNAPSHOTS)
		holders_add(holders, graph);
	return NULL;
}

static void read_into(const uint8_t *data, size_t size, struct heap_receiver receiver)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	CLEANUP_FREE struct byte_source *source = must_calloc(1, sizeof(*source));
	CLEANUP(error_freep) struct error *err = byte_stream_open(fuzz_file(data, size), &stream);

	if (err)
		return;
	source->reader = byte_stream_reader(stream);
	err = FORMAT.read(source, receiver);
	error_free(source->err);
}

/* With the stored checksum, every mutation would be refused. */
static void mend_checksum(uint8_t *data, size_t size)
{
	uint64_t checksum = HASH_SEED;

	if (size < sizeof(checksum))
		return;
	for (size_t i = 0; i < size - sizeof(checksum); i++)
		checksum = hash_word(checksum, data[i]);
	checksum = htole64(checksum);
	memcpy(data + size - sizeof(checksum), &checksum, sizeof(checksum));
}

static void print(struct heap_ranking ranking)
{
	CLEANUP(fclosep) FILE *nowhere = must(fopen("/dev/null", "we"));

	heap_print(&(struct document){ .out = nowhere }, &ranking);
	heap_print(&(struct document){ .out = nowhere, .details = true }, &ranking);
	json_decref(heap_json(&ranking));
	heap_ranking_deinit(&ranking);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(holders_deinit) struct holders holders = { 0 };
	CLEANUP(heap_bands_deinit) struct heap_bands bands = { 0 };
	CLEANUP_FREE uint8_t *copy = memcpy(must_calloc(size + 1, 1), data, size);
	struct heap_receiver receiver = { take_graph, &holders, &bands };
	bool is_snapshot = !strcmp(FORMAT.start, heap_snapshot_format.start);

	if (is_snapshot)
		mend_checksum(copy, size);
	read_into(copy, size, receiver);
	/* A second heap, to compare with. Half of a dump's lines are a dump too. */
	if (holders.snapshot_count && size % 2)
		read_into(copy, is_snapshot ? size : size / 2, receiver);
	if (holders.snapshot_count)
		print(heap_rank_holders(&holders));
	if (bands.samples)
		print(heap_rank_bands(&bands));
	return 0;
}
