/* Allocation and scoped cleanup for the tool's own process. Agents never use these. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define CLEANUP(function) __attribute__((cleanup(function)))
#define CLEANUP_FREE CLEANUP(freep)
#define CLEANUP_CLOSE CLEANUP(closep)
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* Defines DESTROYp, for CLEANUP(DESTROYp) on a variable of the given pointer type. */
#define DEFINE_CLEANUP(type, destroy) \
	static inline void destroy##p(type *variable) \
	{ \
		if (*variable) \
			destroy(*variable); \
	}

/* Gives the pointer away, so that the variable's cleanup does nothing. */
#define TAKE(variable) \
	({ \
		__typeof__(variable) taken_ = (variable); \
		(variable) = NULL; \
		taken_; \
	})

#define ARRAY(type) \
	struct { \
		type *items; \
		size_t count, capacity; \
	}

/* Appends a zeroed item and gives its address, which holds until the next push. */
#define ARRAY_PUSH(array) \
	((array).items = array_make_room((array).items, (array).count, &(array).capacity, \
					 sizeof(__typeof__(*(array).items))), \
	 &(array).items[(array).count++])

/* The address of the item at that index. The array grows to hold it, by zeroed items. */
#define ARRAY_AT(array, index) \
	({ \
		size_t index_ = (index); \
		while ((array).count <= index_) \
			(void)ARRAY_PUSH(array); \
		&(array).items[index_]; \
	})

#define ARRAY_FOR_EACH(item, array) \
	for (__typeof__(&*(array).items) item = (array).items; \
	     (item) && (item) < (array).items + (array).count; (item)++)

void freep(void *pointer_variable);
void closep(const int *fd);
DEFINE_CLEANUP(FILE *, fclose)

/* These end the tool when memory runs out. A recording stays readable up to its last commit. */
__attribute__((returns_nonnull)) void *must(void *allocation);
__attribute__((returns_nonnull)) void *must_calloc(size_t count, size_t size);
__attribute__((returns_nonnull)) PRINTF_LIKE(1) char *must_format(const char *format, ...);
__attribute__((returns_nonnull)) char *must_vformat(const char *format, va_list args);
__attribute__((returns_nonnull)) void *array_grow(void *items, size_t count, size_t *capacity,
						  size_t item_size);
/* NULL stays NULL. */
char *must_strdup(const char *text);

static inline void *array_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
	if (count >= *capacity || !items)
		items = array_grow(items, count, capacity, item_size);
	memset((char *)items + count * item_size, 0, item_size);
	return items;
}

/* A list of owned strings, always followed by NULL so that it serves as argv or envp. */
struct strings {
	char **items;
	size_t count, capacity;
};

void strings_take(struct strings *list, char *text);
void strings_add(struct strings *list, const char *text);
void strings_insert(struct strings *list, size_t index, const char *text);
void strings_add_all(struct strings *list, char *const *texts);
/* Returns list->count if the text is not there. */
size_t strings_find(const struct strings *list, const char *text);
void strings_clear(struct strings *list);
