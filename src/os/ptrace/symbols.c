#include "os/ptrace/symbols.h"

#include <elf.h>
#include <string.h>

#define MOST_SEGMENTS 32
#define MOST_DYNAMIC_ENTRIES 256
#define LONGEST_CHAIN 4096
#define LONGEST_NAME 64

struct module_tables {
	uintptr_t bias, symbols, names, gnu_hash, classic_hash;
};

static uintptr_t find_dynamic_section(const struct remote *remote, uintptr_t start, uintptr_t *bias)
{
	Elf64_Phdr segments[MOST_SEGMENTS];
	Elf64_Ehdr header;
	uintptr_t dynamic = 0;

	if (!remote_read(remote, start, &header, sizeof(header)) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
	    header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_phnum > MOST_SEGMENTS ||
	    !remote_read(remote, start + header.e_phoff, segments,
			 header.e_phnum * sizeof(*segments)))
		return 0;
	for (size_t i = 0; i < header.e_phnum; i++) {
		if (segments[i].p_type == PT_LOAD && !segments[i].p_offset)
			*bias = start - segments[i].p_vaddr;
		if (segments[i].p_type == PT_DYNAMIC)
			dynamic = segments[i].p_vaddr;
	}
	return dynamic ? dynamic + *bias : 0;
}

static bool find_tables(const struct remote *remote, uintptr_t start, struct module_tables *tables)
{
	uintptr_t dynamic = find_dynamic_section(remote, start, &tables->bias);
	Elf64_Dyn entry;

	for (size_t i = 0; dynamic && i < MOST_DYNAMIC_ENTRIES; i++) {
		if (!remote_read(remote, dynamic + i * sizeof(entry), &entry, sizeof(entry)) ||
		    entry.d_tag == DT_NULL)
			break;
		/* glibc relocates these entries, and other loaders do not. */
		uintptr_t address =
			entry.d_un.d_ptr + (entry.d_un.d_ptr < start ? tables->bias : 0);

		if (entry.d_tag == DT_SYMTAB)
			tables->symbols = address;
		else if (entry.d_tag == DT_STRTAB)
			tables->names = address;
		else if (entry.d_tag == DT_GNU_HASH)
			tables->gnu_hash = address;
		else if (entry.d_tag == DT_HASH)
			tables->classic_hash = address;
	}
	return tables->symbols && tables->names;
}

static uintptr_t address_if_named(const struct remote *remote, const struct module_tables *tables,
				  uint32_t index, const char *name)
{
	size_t size = strlen(name) + 1;
	char found[LONGEST_NAME];
	Elf64_Sym symbol;

	if (size > sizeof(found) ||
	    !remote_read(remote, tables->symbols + index * sizeof(symbol), &symbol,
			 sizeof(symbol)) ||
	    symbol.st_shndx == SHN_UNDEF ||
	    !remote_read(remote, tables->names + symbol.st_name, found, size))
		return 0;
	return memcmp(found, name, size) == 0 ? tables->bias + symbol.st_value : 0;
}

static uint32_t word_at(const struct remote *remote, uintptr_t table, uint64_t index)
{
	uint32_t word = 0;

	remote_read(remote, table + index * sizeof(word), &word, sizeof(word));
	return word;
}

/* The table holds three counts and a shift, a Bloom filter, the buckets, and then the chains. */
static uintptr_t look_up_gnu(const struct remote *remote, const struct module_tables *tables,
			     const char *name)
{
	uint32_t bucket_count = word_at(remote, tables->gnu_hash, 0);
	uint32_t first_hashed = word_at(remote, tables->gnu_hash, 1);
	uint64_t buckets = 4 + 2 * (uint64_t)word_at(remote, tables->gnu_hash, 2);
	uint32_t hash = 5381;

	for (const char *c = name; *c; c++)
		hash = hash * 33 + (unsigned char)*c;
	uint32_t index =
		bucket_count ? word_at(remote, tables->gnu_hash, buckets + hash % bucket_count) : 0;
	for (int step = 0; index && step < LONGEST_CHAIN; step++, index++) {
		uint32_t link = word_at(remote, tables->gnu_hash,
					buckets + bucket_count + index - first_hashed);
		uintptr_t address = (link | 1) == (hash | 1)
					    ? address_if_named(remote, tables, index, name)
					    : 0;

		if (address || link & 1)
			return address;
	}
	return 0;
}

uintptr_t symbol_in_module(const struct remote *remote, const struct mapping *module,
			   const char *name)
{
	struct module_tables tables = { 0 };
	uintptr_t address = 0;

	if (!find_tables(remote, module->start, &tables))
		return 0;
	if (tables.gnu_hash)
		return look_up_gnu(remote, &tables, name);
	/*
	 * Few modules lack a GNU hash table, so search them one symbol at a time. The classic hash
	 * table gives only the number of symbols.
	 */
	uint32_t count = word_at(remote, tables.classic_hash, 1);
	for (uint32_t index = 1; !address && index < count && index < 1 << 20; index++)
		address = address_if_named(remote, &tables, index, name);
	return address;
}

uintptr_t symbol_find(const struct remote *remote, const char *module_text, const char *name,
		      const struct mapping **module)
{
	ARRAY_FOR_EACH(mapping, remote->mappings) {
		bool candidate = !mapping->offset && mapping->path[0] == '/' &&
				 strncmp(mapping->path, "/dev/", strlen("/dev/")) != 0 &&
				 strstr(basename(mapping->path), module_text);
		uintptr_t address = candidate ? symbol_in_module(remote, mapping, name) : 0;

		if (address && module)
			*module = mapping;
		if (address)
			return address;
	}
	return 0;
}

uintptr_t code_find(const struct remote *remote, const struct mapping *module, const void *bytes,
		    size_t size)
{
	char block[65536];

	ARRAY_FOR_EACH(mapping, remote->mappings) {
		if (!mapping->executable || strcmp(mapping->path, module->path) != 0)
			continue;
		for (uintptr_t at = mapping->start; at + size <= mapping->end;
		     at += sizeof(block) - size) {
			size_t length = mapping->end - at < sizeof(block) ? mapping->end - at
									  : sizeof(block);
			const char *found = remote_read(remote, at, block, length)
						    ? memmem(block, length, bytes, size)
						    : NULL;

			if (found)
				return at + (uintptr_t)(found - block);
		}
	}
	return 0;
}
