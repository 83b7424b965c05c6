/*
 * Rules: the JVM's threads add code while signal handlers ask about it, so every field is atomic
 * and nobody waits. Bits are only ever set. A range's size is stored after its start, and is 0
 * until then.
 */
#include "jvm/walk/code_map.h"

#include <stdatomic.h>
#include <string.h>

#define PAGE_SHIFT 12
/* The code cache is one range of at most 2 GB, so this covers it from any address inside. */
#define PAGES ((uintptr_t)1 << (32 - PAGE_SHIFT))

struct range {
	_Atomic uintptr_t start, size;
};

static struct range interpreter, pre_barrier, post_barrier;
static _Atomic uintptr_t first_page;
static _Atomic uint64_t pages[PAGES / 64];

void code_map_add(const void *start, jint size)
{
	uintptr_t page = (uintptr_t)start >> PAGE_SHIFT, unset = 0;

	atomic_compare_exchange_strong(&first_page, &unset, page - PAGES / 2);
	for (; size > 0 && page << PAGE_SHIFT < (uintptr_t)start + (uintptr_t)size; page++) {
		uintptr_t index = page - first_page;

		if (index < PAGES)
			pages[index / 64] |= UINT64_C(1) << index % 64;
	}
}

static void set_range(struct range *range, const void *start, jint size)
{
	range->start = (uintptr_t)start;
	range->size = (uintptr_t)size;
}

static bool is_in(const struct range *range, uintptr_t address)
{
	return address - range->start < range->size;
}

void JNICALL code_map_on_stub(jvmtiEnv *, const char *name, const void *start, jint size)
{
	code_map_add(start, size);
	if (!strcmp(name, "Interpreter"))
		set_range(&interpreter, start, size);
	else if (strstr(name, "g1_pre_barrier_slow"))
		set_range(&pre_barrier, start, size);
	else if (strstr(name, "g1_post_barrier_slow"))
		set_range(&post_barrier, start, size);
}

bool code_map_has(uintptr_t address)
{
	uintptr_t index = (address >> PAGE_SHIFT) - first_page;

	return index < PAGES && pages[index / 64] >> index % 64 & 1;
}

bool code_map_is_interpreter(uintptr_t address)
{
	return is_in(&interpreter, address);
}

bool code_map_is_barrier(uintptr_t address)
{
	return is_in(&pre_barrier, address) || is_in(&post_barrier, address);
}
