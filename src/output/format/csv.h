/* Comma-separated values that a spreadsheet opens safely. What was not measured is empty. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct csv {
	FILE *out;
	bool in_row;
};

void csv_text(struct csv *csv, const char *text);
void csv_count(struct csv *csv, int64_t count);
void csv_ms(struct csv *csv, int64_t ns);
void csv_number(struct csv *csv, double value);
void csv_end_row(struct csv *csv);
