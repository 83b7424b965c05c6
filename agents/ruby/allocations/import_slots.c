#include "ruby/allocations/import_slots.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, VARIABLE = R_X86_64_64 };
#elif defined(__aarch64__)
enum {
	CALL_SLOT = R_AARCH64_JUMP_SLOT,
	ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
	VARIABLE = R_AARCH64_ABS64
};
#endif

struct library {
	const struct dl_phdr_info *info;
	const Elf64_Sym *symbols;
	const char *names;
	struct {
		const Elf64_Rela *entries;
		size_t first, count;
	} tables[2];
};

struct slot {
	void **address;
	int type;
	const Elf64_Sym *symbol;
	const struct redirection *redirection;
};

struct pass {
	struct import_slots *slots;
	const void *vital;
	bool restoring;
	unsigned long long loads, unloads;
	size_t visited;
};

static const Elf64_Phdr *segment_at(const struct dl_phdr_info *info, uint32_t type,
				    const void *address)
{
	for (const Elf64_Phdr *segment = info->dlpi_phdr;
	     segment < info->dlpi_phdr + info->dlpi_phnum; segment++)
		if (segment->p_type == type &&
		    (!address ||
		     (uintptr_t)address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz))
			return segment;
	return NULL;
}

static bool holds(const struct dl_phdr_info *info, const void *address)
{
	return address && segment_at(info, PT_LOAD, address);
}

/* glibc turns the offsets of a dynamic section into addresses, unless that is read-only. */
static void *address_in(const struct dl_phdr_info *info, uintptr_t value)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	return (void *)(value < info->dlpi_addr ? info->dlpi_addr + value : value);
}

static struct library read_library(const struct dl_phdr_info *info)
{
	const Elf64_Phdr *dynamic = segment_at(info, PT_DYNAMIC, NULL);
	struct library library = { .info = info };

	for (const Elf64_Dyn *entry = dynamic ? address_in(info, dynamic->p_vaddr) : NULL;
	     entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_SYMTAB)
			library.symbols = address_in(info, entry->d_un.d_ptr);
		else if (entry->d_tag == DT_STRTAB)
			library.names = address_in(info, entry->d_un.d_ptr);
		else if (entry->d_tag == DT_RELA || entry->d_tag == DT_JMPREL)
			library.tables[entry->d_tag == DT_JMPREL].entries =
				address_in(info, entry->d_un.d_ptr);
		else if (entry->d_tag == DT_RELASZ || entry->d_tag == DT_PLTRELSZ)
			library.tables[entry->d_tag == DT_PLTRELSZ].count =
				entry->d_un.d_val / sizeof(Elf64_Rela);
		else if (entry->d_tag == DT_RELACOUNT) /* So many come first that name no symbol. */
			library.tables[0].first = entry->d_un.d_val;
	}
	return library;
}

static bool read_slot(const struct library *library, const struct import_slots *slots,
		      const Elf64_Rela *entry, struct slot *slot)
{
	slot->type = (int)ELF64_R_TYPE(entry->r_info);
	if ((slot->type != CALL_SLOT && slot->type != ADDRESS_SLOT && slot->type != VARIABLE) ||
	    entry->r_addend || entry->r_offset % sizeof(void *))
		return false;
	slot->symbol = &library->symbols[ELF64_R_SYM(entry->r_info)];
	slot->address = address_in(library->info, entry->r_offset);

	const char *name = library->names + slot->symbol->st_name;
	for (size_t i = 0; i < slots->count; i++) {
		slot->redirection = &slots->redirections[i];
		if (*name == *slot->redirection->name && !strcmp(name, slot->redirection->name))
			return slot->redirection->original;
	}
	return false;
}

/* Stops, and returns false, once `visit` does. */
static bool visit_slots(const struct library *library, const struct import_slots *slots,
			bool (*visit)(const struct library *, const struct slot *))
{
	struct slot slot;

	for (size_t t = 0; t < 2 && library->symbols && library->names; t++)
		for (size_t i = library->tables[t].first;
		     library->tables[t].entries && i < library->tables[t].count; i++)
			if (read_slot(library, slots, &library->tables[t].entries[i], &slot) &&
			    !visit(library, &slot))
				return false;
	return true;
}

/* Until its first call, a slot that is bound lazily points into its own library. */
static bool is_unbound(const struct library *library, const struct slot *slot, const void *value)
{
	return slot->type == CALL_SLOT && holds(library->info, value);
}

/* A symbol has a value if the library defines it, or if its stub stands for the function. */
static bool is_bound_like_ours(const struct library *library, const struct slot *slot)
{
	void *value = *slot->address;

	return !slot->symbol->st_value &&
	       (slot->type == VARIABLE || value == slot->redirection->original ||
		value == slot->redirection->replacement || is_unbound(library, slot, value));
}

/* The linker has made the whole pages of the RELRO segment read-only. */
static bool exchange(const struct library *library, void **address, void *from, void *to)
{
	const struct dl_phdr_info *info = library->info;
	const Elf64_Phdr *segment = segment_at(info, PT_LOAD, address);
	const Elf64_Phdr *relro = segment_at(info, PT_GNU_RELRO, address);
	size_t page_size = (size_t)getpagesize();
	char *page = (char *)address - (uintptr_t)address % page_size;
	bool is_protected = relro && (uintptr_t)page + page_size <=
					     info->dlpi_addr + relro->p_vaddr + relro->p_memsz;

	if (!segment || !(segment->p_flags & PF_W) ||
	    (is_protected && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0))
		return false;
	__atomic_compare_exchange_n(address, &from, to, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
	if (is_protected)
		mprotect(page, page_size, PROT_READ);
	return true;
}

static bool redirect(const struct library *library, const struct slot *slot)
{
	void *value = *slot->address;

	if (value != slot->redirection->original && !is_unbound(library, slot, value))
		return true;
	return exchange(library, slot->address, value, slot->redirection->replacement);
}

static bool restore(const struct library *library, const struct slot *slot)
{
	if (*slot->address == slot->redirection->replacement)
		exchange(library, slot->address, slot->redirection->replacement,
			 slot->redirection->original);
	return true;
}

static void *bound_malloc(const struct library *library, const struct import_slots *slots)
{
	struct slot slot;

	for (size_t t = 0; t < 2 && library->symbols && library->names; t++)
		for (size_t i = library->tables[t].first;
		     library->tables[t].entries && i < library->tables[t].count; i++)
			if (read_slot(library, slots, &library->tables[t].entries[i], &slot) &&
			    slot.redirection == slots->redirections)
				return *slot.address;
	return NULL;
}

/*
 * If the vital library calls the wrappers of another copy of the agent, redirecting that copy's own
 * calls serves as well. That copy then restores the slots to us, should it stop first.
 */
static void redirect_library(const struct library *library, struct pass *pass)
{
	struct import_slots *slots = pass->slots;

	if (holds(library->info, slots->redirections[0].original))
		return;
	if (!visit_slots(library, slots, is_bound_like_ours)) {
		if (holds(library->info, pass->vital))
			pass->vital = bound_malloc(library, slots);
	} else if (!visit_slots(library, slots, redirect)) {
		visit_slots(library, slots, restore);
	} else if (holds(library->info, pass->vital)) {
		slots->vital_is_redirected = bound_malloc(library, slots) != NULL;
	}
}

static int visit_library(struct dl_phdr_info *info, size_t, void *context)
{
	struct pass *pass = context;
	struct import_slots *slots = pass->slots;

	/* One that is being loaded is listed before the linker has written its slots. */
	if (!pass->restoring && info->dlpi_adds != pass->loads)
		return 1;
	pass->unloads = info->dlpi_subs;

	bool is_new = pass->visited++ >= slots->libraries || pass->unloads != slots->unloads;
	if ((!pass->restoring && !is_new) || holds(info, slots->redirections[0].replacement))
		return 0;

	struct library library = read_library(info);
	if (pass->restoring)
		visit_slots(&library, slots, restore);
	else
		redirect_library(&library, pass);
	return 0;
}

static int count_loads(struct dl_phdr_info *info, size_t, void *loads)
{
	*(unsigned long long *)loads = info->dlpi_adds;
	return 1;
}

void import_slots_redirect(struct import_slots *slots)
{
	struct pass pass = { .slots = slots, .vital = slots->vital };
	Dl_info unused;

	dl_iterate_phdr(count_loads, &pass.loads);
	if (pass.loads == slots->loads)
		return;
	/* This takes the linker's lock, and so waits for a load on another thread to finish. */
	dladdr(slots, &unused);
	if (dl_iterate_phdr(visit_library, &pass) != 0)
		return;
	slots->loads = pass.loads;
	slots->unloads = pass.unloads;
	slots->libraries = pass.visited;
}

void import_slots_restore(struct import_slots *slots)
{
	dl_iterate_phdr(visit_library, &(struct pass){ .slots = slots, .restoring = true });
	slots->loads = slots->unloads = slots->libraries = 0;
	slots->vital_is_redirected = false;
}
