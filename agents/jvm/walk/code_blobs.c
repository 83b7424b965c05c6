/*
 * The code cache is a few heaps, each cut into segments of one size. A heap has a map with a byte
 * for each segment, which tells how many segments to go back towards the start of its block. A
 * block is a header and then a CodeBlob.
 *
 * Rules: a heap only grows, and every read is checked against the part that is mapped by now.
 */
#include "jvm/walk/code_blobs.h"

#include <stdatomic.h>
#include <string.h>

#include "jvm/walk/vm_structs.h"

#define MOST_HEAPS 8
#define FREE_SEGMENT 0xff
#define NEVER_COMPLETE (-1)
#define MOST_HOPS 4096
#define LARGEST_FRAME_WORDS 8192

static struct {
	const char *heaps[MOST_HEAPS];
	_Atomic int heap_count;
	struct vm_field memory, map, segment_shift, low, high, used;
	struct vm_field frame_words, complete, code;
	size_t blob_bytes; /* Up to the end of the last of those three. */
	bool complete_is_short, code_is_offset;
	_Atomic bool marking;
} cache;

static const char *pointer_at(const char *object, uint64_t offset)
{
	return *(const char *const volatile *)(object + offset);
}

static int int_at(const char *object, uint64_t offset)
{
	return *(const volatile int *)(object + offset);
}

static bool find_blob_field(const char *name, const char *type, struct vm_field *field)
{
	if (!vm_field_find("CodeBlob", name, field) || strcmp(field->type, type) != 0)
		return false;
	if (cache.blob_bytes < field->offset + sizeof(uintptr_t))
		cache.blob_bytes = field->offset + sizeof(uintptr_t);
	return true;
}

/* Later JDKs keep two of them in fewer bytes. */
static bool find_blob_fields(void)
{
	const char *complete = "_frame_complete_offset";

	cache.complete_is_short = find_blob_field(complete, "int16_t", &cache.complete);
	cache.code_is_offset = find_blob_field("_code_offset", "int", &cache.code);
	return find_blob_field("_frame_size", "int", &cache.frame_words) &&
	       (cache.complete_is_short || find_blob_field(complete, "int", &cache.complete)) &&
	       (cache.code_is_offset || find_blob_field("_code_begin", "address", &cache.code));
}

void code_blobs_init(void)
{
	struct vm_field heaps, length, items;

	if (cache.heap_count || !vm_field_find("CodeCache", "_heaps", &heaps) ||
	    !vm_field_find("GrowableArrayBase", "_len", &length) ||
	    !vm_field_find("GrowableArray<int>", "_data", &items) ||
	    !vm_field_find("CodeHeap", "_memory", &cache.memory) ||
	    !vm_field_find("CodeHeap", "_segmap", &cache.map) ||
	    !vm_field_find("CodeHeap", "_log2_segment_size", &cache.segment_shift) ||
	    !vm_field_find("VirtualSpace", "_low", &cache.low) ||
	    !vm_field_find("VirtualSpace", "_high", &cache.high) ||
	    !vm_field_find("HeapBlock::Header", "_used", &cache.used) || !find_blob_fields())
		return;

	const char *list = pointer_at(heaps.address, 0);
	int count = list ? int_at(list, length.offset) : 0;
	if (count <= 0 || count > MOST_HEAPS)
		return;
	memcpy(cache.heaps, pointer_at(list, items.offset), (size_t)count * sizeof(*cache.heaps));
	cache.heap_count = count;
}

struct space {
	const uint8_t *start;
	size_t size;
};

static struct space space_of(const char *heap, const struct vm_field *field)
{
	const char *low = pointer_at(heap, field->offset + cache.low.offset);
	const char *high = pointer_at(heap, field->offset + cache.high.offset);

	return (struct space){ (const uint8_t *)low, high > low ? (size_t)(high - low) : 0 };
}

static char *blob_in(const char *heap, uintptr_t address)
{
	struct space memory = space_of(heap, &cache.memory), map = space_of(heap, &cache.map);
	int shift = int_at(heap, cache.segment_shift.offset);
	size_t offset = address - (uintptr_t)memory.start, segment = offset >> shift;

	if (offset >= memory.size || segment >= map.size)
		return NULL;
	for (int hops = 0, back; (back = map.start[segment]); hops++) {
		if (back == FREE_SEGMENT || (size_t)back > segment || hops == MOST_HOPS)
			return NULL;
		segment -= (size_t)back;
	}

	/* The flag is the header's last field, and the header is padded to a whole word. */
	size_t block = segment << shift, blob = block + (cache.used.offset | 7) + 1;
	/* A blob's fields come before its code. */
	if (blob + cache.blob_bytes > offset || !memory.start[block + cache.used.offset])
		return NULL;
	return (char *)memory.start + blob;
}

static int complete_offset(const char *header)
{
	const char *field = header + cache.complete.offset;

	return cache.complete_is_short ? *(const volatile int16_t *)field : int_at(field, 0);
}

static void set_complete_offset(const struct code_blob *blob, int16_t offset)
{
	char *field = blob->header + cache.complete.offset;

	if (cache.complete_is_short)
		*(volatile int16_t *)field = offset;
	else
		*(volatile int *)field = offset;
}

bool code_blob_find(uintptr_t address, struct code_blob *blob)
{
	char *header = NULL;

	for (int i = 0, count = cache.heap_count; i < count && !header; i++)
		header = blob_in(cache.heaps[i], address);
	if (!header)
		return false;

	int words = int_at(header, cache.frame_words.offset);
	*blob = (struct code_blob){
		.header = header,
		.code = (uintptr_t)(cache.code_is_offset
					    ? header + int_at(header, cache.code.offset)
					    : pointer_at(header, cache.code.offset)),
		.frame_bytes = words > 0 && words <= LARGEST_FRAME_WORDS
				       ? (size_t)words * sizeof(uintptr_t)
				       : 0,
		.is_unmarked = complete_offset(header) == NEVER_COMPLETE,
	};
	return true;
}

bool code_blob_mark(const struct code_blob *blob, uintptr_t address)
{
	if (!blob->is_unmarked || !blob->frame_bytes || address - blob->code > INT16_MAX ||
	    atomic_exchange(&cache.marking, true))
		return false;
	set_complete_offset(blob, (int16_t)(address - blob->code));
	return true;
}

void code_blob_unmark(const struct code_blob *blob)
{
	set_complete_offset(blob, NEVER_COMPLETE);
	cache.marking = false;
}
