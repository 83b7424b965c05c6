#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/temporary.h"

void freep(void *pointer_variable)
{
	free(*(void **)pointer_variable);
}

void closep(const int *fd)
{
	int saved_errno = errno;

	if (*fd >= 0)
		close(*fd);
	errno = saved_errno;
}

void *must(void *allocation)
{
	if (!allocation) {
		fputs("pausewatch: out of memory\n", stderr);
		temporary_remove_all();
		_exit(1);
	}
	return allocation;
}

void *must_calloc(size_t count, size_t size)
{
	return must(calloc(count ? count : 1, size));
}

char *must_vformat(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *must_format(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = must_vformat(format, args);
	va_end(args);
	return text;
}

char *must_strdup(const char *text)
{
	return text ? must(strdup(text)) : NULL;
}

void *array_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
	*capacity = count < 4 ? 4 : count * 2;
	return must(reallocarray(items, *capacity, item_size));
}

void strings_take(struct strings *list, char *text)
{
	list->items = array_make_room(list->items, list->count + 1, &list->capacity, sizeof(text));
	list->items[list->count++] = text;
}

void strings_add(struct strings *list, const char *text)
{
	strings_take(list, must_strdup(text));
}

void strings_insert(struct strings *list, size_t index, const char *text)
{
	strings_take(list, NULL);
	memmove(&list->items[index + 1], &list->items[index],
		(list->count - 1 - index) * sizeof(char *));
	list->items[index] = must_strdup(text);
}

void strings_add_all(struct strings *list, char *const *texts)
{
	for (; texts && *texts; texts++)
		strings_add(list, *texts);
}

size_t strings_find(const struct strings *list, const char *text)
{
	size_t i = 0;

	while (i < list->count && strcmp(list->items[i], text) != 0)
		i++;
	return i;
}

void strings_clear(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strings){ 0 };
}
