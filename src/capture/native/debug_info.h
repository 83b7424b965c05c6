/* Source lines and inlined functions, from DWARF. */
#pragma once

#include <elfutils/libdw.h>

#include "base/dictionary.h"
#include "capture/native/binary.h"
#include "capture/native/symbol_table.h"

/* Starts zeroed but for `dwarf`, which may be NULL. */
struct debug_info {
	Dwarf *dwarf;
	struct dictionary functions, files;
};

/* Adds the frames of an address inside the symbol: at least one, whatever the DWARF lacks. */
void debug_info_describe(struct debug_info *info, const struct function_symbol *symbol,
			 uint64_t address, struct code_place *place);
