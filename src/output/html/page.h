/* page.html, with its styles, its scripts and the data that they draw. */
#pragma once

#include <jansson.h>

/* Takes the data. */
void page_print(FILE *out, json_t *data);
