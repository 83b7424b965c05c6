/* The child's output: the records of wire/heap_records.h, sent in large messages. */
#pragma once

#include "wire/heap_records.h"

/* A tag is a number too. */
void records_put(uint64_t number);

/* Sends the three parts as one text, cut to the longest there can be, and returns its number. */
uint32_t records_text(const char *before, const char *text, const char *after);

void records_flush(void);
