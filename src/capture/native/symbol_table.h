/* The functions of an ELF file, by address. */
#pragma once

#include <gelf.h>

#include "base/memory.h"

struct function_symbol {
	uint64_t address, size;
	char *name; /* Without what the compiler adds to its copies, such as ".part.0". */
};

/* Starts zeroed. */
struct symbol_table {
	ARRAY(struct function_symbol) functions;
};

/* Reads the section of that type, SHT_SYMTAB or SHT_DYNSYM. False if it names no function. */
bool symbol_table_read(struct symbol_table *table, Elf *elf, GElf_Word section_type);

/* NULL unless the address is inside a function: the nearest name before it may be any other's. */
const struct function_symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);
