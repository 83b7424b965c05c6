/*
 * An extension for bench's harness. It counts the bytes that the process asks of malloc, since
 * GC.stat has only what is left of them after each free.
 *
 * Each library's calls come here, and go on to the allocator that the process has.
 *
 * A thread counts in a cache line of its own, with plain loads and stores. An atomic addition waits
 * for all earlier stores, which can cost as much as malloc. Only when the lines have run out do
 * threads share the last one, and add atomically.
 */
#include <dlfcn.h>
#include <stdatomic.h>

#include "ruby/allocations/import_slots.h"
#include "ruby/ruby_api.h"

#define SHARDS 4096
#define CACHE_LINE 64

__attribute__((visibility("default"))) void Init_pausewatch_malloc_counter(void);

static struct shard {
	_Alignas(CACHE_LINE) _Atomic size_t bytes;
} shards[SHARDS];
static _Atomic size_t threads_seen;
/* Any other model may allocate at first use. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct shard *own_shard;

/* Found by dlsym: the agent may redirect our own imports, as we do its, which would loop. */
static struct {
	void *(*malloc)(size_t size);
	void *(*calloc)(size_t count, size_t size);
	void *(*realloc)(void *block, size_t size);
	void *(*reallocarray)(void *block, size_t count, size_t size);
	size_t (*usable_size)(void *block);
} allocator;

static inline __attribute__((always_inline)) void *counted(void *block, size_t bytes)
{
	if (!block)
		return NULL;
	if (!own_shard) {
		size_t index = threads_seen++;

		own_shard = &shards[index < SHARDS ? index : SHARDS - 1];
	}

	_Atomic size_t *count = &own_shard->bytes;
	if (own_shard == &shards[SHARDS - 1])
		atomic_fetch_add_explicit(count, bytes, memory_order_relaxed);
	else
		atomic_store_explicit(count,
				      atomic_load_explicit(count, memory_order_relaxed) + bytes,
				      memory_order_relaxed);
	return block;
}

static size_t growth_of(void *block, size_t size)
{
	size_t old_size = block ? allocator.usable_size(block) : 0;

	return size > old_size ? size - old_size : 0;
}

static void *on_malloc(size_t size)
{
	return counted(allocator.malloc(size), size);
}

static void *on_calloc(size_t count, size_t size)
{
	return counted(allocator.calloc(count, size), count * size);
}

static void *on_realloc(void *block, size_t size)
{
	size_t growth = growth_of(block, size);

	return counted(allocator.realloc(block, size), growth);
}

static void *on_reallocarray(void *block, size_t count, size_t size)
{
	size_t product;

	if (__builtin_mul_overflow(count, size, &product))
		return allocator.reallocarray(block, count, size);
	return on_realloc(block, product);
}

static struct redirection redirections[] = {
	{ "malloc", NULL, on_malloc },
	{ "calloc", NULL, on_calloc },
	{ "realloc", NULL, on_realloc },
	{ "reallocarray", NULL, on_reallocarray },
};

static struct import_slots slots = { .redirections = redirections,
				     .count = sizeof(redirections) / sizeof(*redirections),
				     .vital = rb_ll2inum };

/*
 * Pausewatch.malloc_bytes: the bytes so far, or -1 if Ruby's own calls cannot be redirected. Each
 * call takes in the libraries that were loaded since the last.
 */
static VALUE malloc_bytes(VALUE)
{
	size_t sum = 0;

	import_slots_redirect(&slots);
	for (size_t i = 0; i < SHARDS && i < threads_seen; i++)
		sum += shards[i].bytes;
	return rb_ll2inum(slots.vital_is_redirected ? (long long)sum : -1);
}

void Init_pausewatch_malloc_counter(void)
{
	for (size_t i = 0; i < slots.count; i++)
		redirections[i].original = dlsym(RTLD_DEFAULT, redirections[i].name);
	allocator.malloc = redirections[0].original;
	allocator.calloc = redirections[1].original;
	allocator.realloc = redirections[2].original;
	allocator.reallocarray = redirections[3].original;
	allocator.usable_size = dlsym(RTLD_DEFAULT, "malloc_usable_size");
	rb_define_singleton_method(rb_path2class("Pausewatch"), "malloc_bytes", malloc_bytes, 0);
}
