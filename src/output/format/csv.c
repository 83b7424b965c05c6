#include "output/format/csv.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/measure.h"

static void next_field(struct csv *csv)
{
	if (csv->in_row)
		fputc(',', csv->out);
	csv->in_row = true;
}

void csv_text(struct csv *csv, const char *text)
{
	CLEANUP_FREE char *field = text_printable(text ? text : "");
	char first = field[strspn(field, " ")];
	bool quoted = strpbrk(field, ",\";");

	next_field(csv);
	fputs(quoted ? "\"" : "", csv->out);
	/* A spreadsheet runs a field that starts like a formula, quoted or not. */
	if (first && strchr("=+-@", first))
		fputc('\'', csv->out);
	for (const char *c = field; *c; c++) {
		if (*c == '"')
			fputc('"', csv->out);
		fputc(*c, csv->out);
	}
	fputs(quoted ? "\"" : "", csv->out);
}

void csv_count(struct csv *csv, int64_t count)
{
	next_field(csv);
	if (measured(count))
		fprintf(csv->out, "%" PRId64, count);
}

void csv_ms(struct csv *csv, int64_t ns)
{
	next_field(csv);
	if (measured(ns))
		fprintf(csv->out, "%" PRId64 ".%06" PRId64, ns / NS_PER_MS, ns % NS_PER_MS);
}

void csv_number(struct csv *csv, double value)
{
	next_field(csv);
	if (isfinite(value))
		fprintf(csv->out, "%.15g", value);
}

void csv_end_row(struct csv *csv)
{
	fputc('\n', csv->out);
	csv->in_row = false;
}
