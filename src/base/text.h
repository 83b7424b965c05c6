/* Text from a program or a file, made fit to show. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A copy in valid UTF-8: bad bytes become U+FFFD. The caller frees it. */
char *text_valid(const char *text);

/* The same, with control and direction-changing characters replaced too; tabs become spaces. */
char *text_printable(const char *text);

/* Terminal columns of printable text. */
size_t text_width(const char *text);

/* A printable copy of at most the given width, ending in "..." if it was cut. */
char *text_shortened(const char *text, size_t width);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Either may be NULL. */
bool text_equal(const char *a, const char *b);

/* The words as one would type them in a shell. The caller frees the result. */
char *text_shell_join(char *const *words);
