#include "logs/ghc/rows.h"

#include "logs/scan.h"

#define GENERATION_MARK "(Gen:"
#define MOST_DIGITS 15
#define MOST_SECONDS INT64_C(1000000000)

/* Rows are read from the right, because the program's own output may stand in front. */
struct leftwards {
	const char *start, *at;
};

static inline void pass_spaces(struct leftwards *text)
{
	while (text->at > text->start && text->at[-1] == ' ')
		text->at--;
}

/* Returns the number of digits; 0 if there are none, or too many. */
static inline size_t take_digits(struct leftwards *text, int64_t *value)
{
	const char *at = text->at;
	uint64_t sum = 0;

	for (uint64_t worth = 1; at > text->start && is_digit(at[-1]); worth *= 10)
		sum += worth * (uint64_t)(*--at - '0');

	size_t count = (size_t)(text->at - at);
	text->at = at;
	*value = (int64_t)sum;
	return count <= MOST_DIGITS ? count : 0;
}

static inline bool take_integer(struct leftwards *text, int64_t *value)
{
	pass_spaces(text);
	return take_digits(text, value);
}

static inline bool take_seconds(struct leftwards *text, int64_t *ns, int64_t *resolution_ns)
{
	static const int64_t last_digit_ns[] = { 0,      100000000, 10000000, 1000000,
						 100000, 10000,     1000 };
	int64_t whole, fraction;

	pass_spaces(text);
	size_t decimals = take_digits(text, &fraction);
	if (!decimals || decimals >= ARRAY_SIZE(last_digit_ns) || text->at == text->start)
		return false;
	text->at--;
	if ((*text->at != '.' && *text->at != ',') || !take_digits(text, &whole) ||
	    whole > MOST_SECONDS)
		return false;
	*resolution_ns = last_digit_ns[decimals];
	*ns = whole * NS_PER_S + fraction * *resolution_ns;
	return true;
}

/* Alloc, Copied, Live, GC user, GC elapsed, total user, total elapsed, two faults, "(Gen: N)". */
static bool read_generational_row(struct line line, struct ghc_row *row)
{
	struct leftwards text = { line.text, line.text + line.length - 1 };
	size_t mark_length = strlen(GENERATION_MARK);
	int64_t unused;

	if (!take_integer(&text, &row->generation) || row->generation >= GHC_MOST_GENERATIONS)
		return false;
	pass_spaces(&text);
	if ((size_t)(text.at - text.start) < mark_length)
		return false;
	text.at -= mark_length;
	if (memcmp(text.at, GENERATION_MARK, mark_length) != 0)
		return false;
	for (int faults = 0; faults < 2; faults++)
		if (!take_integer(&text, &unused))
			return false;
	/* Copied is read only to show that Live, to its right, has lost no digits to a cut. */
	bool whole = take_seconds(&text, &row->end_ns, &unused) &&
		     take_seconds(&text, &unused, &unused) &&
		     take_seconds(&text, &row->paused.wall_ns, &row->resolution_ns) &&
		     take_seconds(&text, &row->paused.cpu_ns, &unused) &&
		     take_integer(&text, &row->live_bytes) && take_integer(&text, &unused);

	row->after_alloc = text.at;
	return whole;
}

/* Returns how many there were, and keeps the last. */
static int scan_integer_columns(const char **at, int64_t *last)
{
	int count = 0;
	int64_t value;

	for (const char *c = *at; scan_integer(&c, &value) && *c == ' '; *at = c, count++) {
		*last = value;
		scan_spaces(&c);
	}
	return count;
}

/*
 * GHC 0.x, with Appel's collector: sizes that end with Live, a percentage, perhaps counts, the four
 * times, and more.
 */
static bool read_appel_row(struct line line, struct ghc_row *row)
{
	const char *at = line.text;
	int64_t unused;
	int64_t *times[] = { &row->paused.cpu_ns, &row->paused.wall_ns, &unused, &row->end_ns };

	if (scan_integer_columns(&at, &row->live_bytes) < 2 || !scan_decimal(&at, 1, &unused, NULL))
		return false;
	scan_text(&at, "%");
	scan_spaces(&at);
	scan_integer_columns(&at, &unused);
	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		if (!scan_decimal(&at, NS_PER_S, times[i], &row->resolution_ns) ||
		    row->resolution_ns == NS_PER_S)
			return false;
		scan_spaces(&at);
	}
	scan_integer_columns(&at, &unused);
	row->generation = scan_text(&at, "*MAJOR*");
	return row->generation || scan_text(&at, "Minor");
}

static bool read_sync(struct line line, struct ghc_row *row)
{
	const char *at = strstr(line.text, "# sync ");

	if (!at || line.unterminated)
		return false;
	at += strlen("# sync");
	scan_spaces(&at);
	*row = (struct ghc_row){ .is_sync = true, .paused = COST_UNMEASURED };
	return scan_decimal(&at, NS_PER_S, &row->paused.wall_ns, &row->resolution_ns) && !*at &&
	       row->resolution_ns < NS_PER_S;
}

bool ghc_row_read(struct line line, struct ghc_row *row)
{
	row->is_sync = false;
	row->after_alloc = line.text;
	if (line.length && line.text[line.length - 1] == ')')
		return read_generational_row(line, row);
	return read_appel_row(line, row) || read_sync(line, row);
}

bool ghc_is_row_heading(struct line line)
{
	const char *at = strstr(line.text, "Alloc ");

	return at && strstr(at, " Live ") && strstr(at, " TOT ");
}
