/* Reads a CSV file as spreadsheets and scripts save it. It may be compressed, or in UTF-16. */
#pragma once

#include "base/error.h"

#define CSV_LONGEST_ROW (1 << 20)

/* The fields are trimmed, lent for the call, and may be changed. An error ends the reading. */
typedef struct error *csv_row_handler(void *context, int64_t line, char **fields, size_t count);

/*
 * The first comma, semicolon or tab outside quotes is the separator. Empty rows are passed over,
 * and so is Excel's line "sep=;".
 */
[[nodiscard]] struct error *csv_read(const char *path, csv_row_handler *handler, void *context);
