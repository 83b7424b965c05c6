/*
 * A Ruby extension with a known profile. Its one object costs 60, 30 and 10% of its marking time in
 * three functions, and each of its short-lived objects is slow to free. WORK scales the last of the
 * three. It declares what it needs of Ruby, so that it builds without Ruby's headers.
 */
#include <stdint.h>
#include <stdlib.h>

#define STEPS 200000
#define FREE_IMMEDIATELY 1

struct data_type {
	const char *name;
	void (*mark)(void *), (*free)(void *);
	void *unused[5];
	uintptr_t flags_until_4_0;
	void *unused_too[6];
	uintptr_t flags;
};

uintptr_t rb_data_typed_object_wrap(uintptr_t class, void *data, const struct data_type *type);
void rb_gc_register_mark_object(uintptr_t object);
void rb_define_global_function(const char *name, uintptr_t (*function)(uintptr_t), int arity);
extern const int ruby_api_version[3];
void Init_slow_marking(void);

static volatile uint64_t result;
static long work = 1;

/* Each step waits for the one before, so its time does not depend on where the loop lies. */
#define SPIN(steps) \
	for (uint64_t i = 0, x = result, end = (uint64_t)(steps); i < end; i++) \
	result = x = x * x * x + 1

__attribute__((noinline)) static void mark_most(void)
{
	SPIN(6 * STEPS); /* share 60 native */
}

__attribute__((noinline)) static void mark_some(void)
{
	SPIN(3 * STEPS); /* share 30 native */
}

__attribute__((always_inline)) static inline void mark_inlined(void)
{
	SPIN(work * STEPS); /* share 10 native */
}

static void mark_all(void *)
{
	mark_most();
	mark_some();
	mark_inlined();
}

static void free_slowly(void *)
{
	SPIN(STEPS);
}

static uintptr_t make_garbage(uintptr_t self)
{
	static struct data_type type = { "garbage", .free = free_slowly,
					 .flags = FREE_IMMEDIATELY };

	if (ruby_api_version[0] * 100 + ruby_api_version[1] <= 400)
		type.flags_until_4_0 = FREE_IMMEDIATELY;
	rb_data_typed_object_wrap(0, &work, &type);
	return self;
}

void Init_slow_marking(void)
{
	static const struct data_type type = { "slow", .mark = mark_all };

	work = strtol(getenv("WORK") ?: "1", NULL, 10);
	rb_gc_register_mark_object(rb_data_typed_object_wrap(0, &work, &type));
	rb_define_global_function("make_garbage", make_garbage, 0);
}
