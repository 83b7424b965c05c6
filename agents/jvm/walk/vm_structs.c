#include "jvm/walk/vm_structs.h"

#include <dlfcn.h>
#include <string.h>

static uint64_t exported_number(const char *name)
{
	const uint64_t *number = dlsym(RTLD_DEFAULT, name);

	return number ? *number : 0;
}

static const void *pointer_at(const char *entry, uint64_t offset)
{
	return *(const void *const *)(entry + offset);
}

bool vm_field_find(const char *class, const char *name, struct vm_field *field)
{
	const char *const *table = dlsym(RTLD_DEFAULT, "gHotSpotVMStructs");
	uint64_t stride = exported_number("gHotSpotVMStructEntryArrayStride");
	uint64_t class_at = exported_number("gHotSpotVMStructEntryTypeNameOffset");
	uint64_t name_at = exported_number("gHotSpotVMStructEntryFieldNameOffset");
	uint64_t type_at = exported_number("gHotSpotVMStructEntryTypeStringOffset");
	uint64_t offset_at = exported_number("gHotSpotVMStructEntryOffsetOffset");
	uint64_t address_at = exported_number("gHotSpotVMStructEntryAddressOffset");

	for (const char *entry = table && stride ? *table : NULL;
	     entry && pointer_at(entry, class_at) && pointer_at(entry, name_at); entry += stride) {
		if (strcmp(pointer_at(entry, class_at), class) != 0 ||
		    strcmp(pointer_at(entry, name_at), name) != 0)
			continue;
		field->type = pointer_at(entry, type_at) ?: "";
		field->offset = *(const uint64_t *)(entry + offset_at);
		field->address = pointer_at(entry, address_at);
		return true;
	}
	return false;
}
