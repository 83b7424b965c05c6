#include "ruby/heap/tables.h"

#include "ruby/heap/child.h"

/* An address has 47 bits: a region, a block in that, and an object in that. */
#define REGION_SHIFT 32
#define BLOCK_SHIFT 20
#define OBJECT_SHIFT 4 /* No two objects are closer than 16 bytes. */
#define REGIONS (1 << (47 - REGION_SHIFT))
#define BLOCKS (1 << (REGION_SHIFT - BLOCK_SHIFT))
#define OBJECTS (1 << (BLOCK_SHIFT - OBJECT_SHIFT))

void value_list_add(struct value_list *list, VALUE value)
{
	if (list->count == list->capacity) {
		list->capacity = list->capacity * 2 ?: 4096;
		list->items = child_allocate(list->items, list->count * sizeof(VALUE),
					     list->capacity * sizeof(VALUE));
	}
	list->items[list->count++] = value;
}

uint32_t *object_table_at(struct object_table *table, VALUE object)
{
	if (!table->regions)
		table->regions = child_allocate(NULL, 0, REGIONS * sizeof(*table->regions));

	uint32_t ***region = &table->regions[(object >> REGION_SHIFT) % REGIONS];
	if (!*region)
		*region = child_allocate(NULL, 0, BLOCKS * sizeof(**region));

	uint32_t **block = &(*region)[(object >> BLOCK_SHIFT) % BLOCKS];
	if (!*block)
		*block = child_allocate(NULL, 0, OBJECTS * sizeof(**block));
	return &(*block)[(object >> OBJECT_SHIFT) % OBJECTS];
}
