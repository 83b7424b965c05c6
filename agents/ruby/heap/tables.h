/* The child's containers. Each starts zeroed, and is never freed. */
#pragma once

#include "ruby/ruby_api.h"

struct value_list {
	VALUE *items;
	size_t count, capacity;
};

void value_list_add(struct value_list *list, VALUE value);

/*
 * A number for each object, found by its address as in a page table. Objects that lie together in
 * the heap lie together here, which makes it several times faster than hashing.
 */
struct object_table {
	uint32_t ***regions;
};

/* The number is 0 at first. Its address never changes. */
uint32_t *object_table_at(struct object_table *table, VALUE object);
