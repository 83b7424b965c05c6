/* Finds the catch-all position of a compiled method; see catch_all.h. */
#pragma once

#include <jvmti.h>
#include <jvmticmlr.h>
#include <stdbool.h>
#include <stdint.h>

/* Equal for the same bytecode, inlined by the same calls. */
uint64_t position_hash(const PCStackInfo *stack);

/* One of the record's entries that have it, or NULL if there is none. */
const PCStackInfo *catch_all_search(const jvmtiCompiledMethodLoadInlineRecord *record,
				    const void *start, bool *certain);
