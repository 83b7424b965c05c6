/* page.html, with its styles, its scripts and the data that they draw. */
#pragma once

#include <jansson.h>

/* Between the two, the caller prints a <header> and a <main>. page_end takes the data. */
void page_begin(FILE *out, const char *title);
void page_end(FILE *out, json_t *data);
