#pragma once

#include <stddef.h>
#include <stdint.h>

#include "analysis/summary.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file that holds the bytes. The same descriptor serves every call. */
int fuzz_file(const uint8_t *data, size_t size);

/* Finishes the summary and prints it in each format, to nowhere. */
void fuzz_report(struct summary *summary);
