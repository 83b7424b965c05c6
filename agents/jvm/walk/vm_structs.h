/* The fields of HotSpot's own classes, from the table that it exports for debuggers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct vm_field {
	const char *type;
	uint64_t offset; /* Of an instance field. */
	const void *address; /* Of a static one. */
};

bool vm_field_find(const char *class, const char *name, struct vm_field *field);
