#include "capture/native/symbol_table.h"

#include <stdlib.h>

#include "base/text.h"

/* Of several names for one address, the shortest comes last and is the one that is found. */
static int compare_symbols(const void *a, const void *b)
{
	const struct function_symbol *left = a, *right = b;
	size_t left_length = strlen(left->name), right_length = strlen(right->name);

	if (left->address != right->address)
		return left->address < right->address ? -1 : 1;
	if (left_length != right_length)
		return left_length < right_length ? 1 : -1;
	return strcmp(left->name, right->name);
}

/* Ruby's JITs are in Rust. "_ZN4yjit4core4mark17h0123456789abcdefE" is "yjit::core::mark". */
static char *demangled(const char *name)
{
	char *path = NULL, *part;

	for (const char *at = name + strlen("_ZN"); !text_starts_with(at, "17h");) {
		size_t length = strtoul(at, &part, 10);

		if (!length || length > strlen(part))
			break;

		CLEANUP_FREE char *outer = path;
		path = must_format("%s%s%.*s", outer ?: "", outer ? "::" : "", (int)length, part);
		at = part + length;
	}
	return path ?: must_strdup(name);
}

static char *plain_name(const char *name)
{
	return text_starts_with(name, "_ZN") ? demangled(name)
					     : must(strndup(name, 1 + strcspn(name + 1, ".@")));
}

static void read_section(struct symbol_table *table, Elf *elf, Elf_Scn *section, size_t names)
{
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, names, symbol.st_name);

		if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_size || !name || !*name)
			continue;
		*ARRAY_PUSH(table->functions) = (struct function_symbol){
			.address = symbol.st_value,
			.size = symbol.st_size,
			.name = plain_name(name),
		};
	}
}

bool symbol_table_read(struct symbol_table *table, Elf *elf, GElf_Word section_type)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_type == section_type)
			read_section(table, elf, section, header.sh_link);
	if (!table->functions.count)
		return false;
	qsort(table->functions.items, table->functions.count, sizeof(*table->functions.items),
	      compare_symbols);
	return true;
}

const struct function_symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
	size_t low = 0, high = table->functions.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->functions.items[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}

	const struct function_symbol *symbol = low ? &table->functions.items[low - 1] : NULL;
	return symbol && address - symbol->address < symbol->size ? symbol : NULL;
}
