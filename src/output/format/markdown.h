/* Keeps text from being read as Markdown. */
#pragma once

/* The caller frees the result. */
char *markdown_escaped(const char *text);
