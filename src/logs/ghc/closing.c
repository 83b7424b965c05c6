#include "logs/ghc/closing.h"

#include "logs/scan.h"

/*
 * In a pattern, '#' is a count, '$' is seconds, '*' skips digits, and a space is any number of
 * spaces. Each number goes to the next of the fields. Patterns end in words, so a cut number never
 * matches.
 */
struct pattern {
	const char *text;
	enum ghc_field fields[7];
};

#define CPU_AND_WALL(NAME) \
	{ \
		GHC_##NAME##_CPU, GHC_##NAME##_WALL \
	}

static const struct pattern summary_lines[] = {
	{ "# bytes allocated in the heap", { GHC_ALLOCATED_BYTES } },
	{ "# bytes copied during GC (", { GHC_NO_FIELD } }, /* GHC 6 gives it in parts. */
	{ "# bytes copied during GC", { GHC_COPIED_BYTES } },
	{ "Alloc rate # bytes per MUT second", { GHC_ALLOCATION_RATE } },
	{ "# bytes maximum residency ( # sample", { GHC_MAX_RESIDENCY, GHC_RESIDENCY_SAMPLES } },
	{ "# MiB total memory in use", { GHC_MEMORY_MIB } },
	{ "# MB total memory in use", { GHC_MEMORY_MIB } },
	{ "# Mb total memory in use", { GHC_MEMORY_MIB } },
	{ "# garbage collections performed", { GHC_COLLECTIONS } },
	{ "# garbage collection performed", { GHC_COLLECTIONS } },
	{ "# collections in generation # ( $s)",
	  { GHC_GENERATION_COUNT, GHC_GENERATION, GHC_GENERATION_CPU } },
	{ "Generation #: # collections, # parallel, $s, $s elapsed",
	  { GHC_GENERATION, GHC_GENERATION_COUNT, GHC_NO_FIELD, GHC_GENERATION_CPU,
	    GHC_GENERATION_WALL } },
	{ "Gen # # colls, $s $s $s $s",
	  { GHC_GENERATION, GHC_GENERATION_COUNT, GHC_GENERATION_CPU, GHC_GENERATION_WALL,
	    GHC_NO_FIELD, GHC_GENERATION_MAX } },
	{ "Gen # # colls, # par $s $s $s $s",
	  { GHC_GENERATION, GHC_GENERATION_COUNT, GHC_GENERATION_PARALLEL, GHC_GENERATION_CPU,
	    GHC_GENERATION_WALL, GHC_NO_FIELD, GHC_GENERATION_MAX } },
	{ "Gen # # colls, * par $s $s $s $s",
	  { GHC_GENERATION, GHC_GENERATION_COUNT, GHC_GENERATION_CPU, GHC_GENERATION_WALL,
	    GHC_NO_FIELD, GHC_GENERATION_MAX } },
	{ "# syncs, $s $s $s", { GHC_SYNCS, GHC_SYNC_WALL, GHC_NO_FIELD, GHC_SYNC_MAX } },
	{ "INIT time $s ( -$s elapsed)", CPU_AND_WALL(INIT) },
	{ "INIT time $s ( $s elapsed)", CPU_AND_WALL(INIT) },
	{ "MUT time $s ( $s elapsed)", CPU_AND_WALL(MUTATOR) },
	{ "CONC GC time $s ( $s elapsed)", CPU_AND_WALL(CONCURRENT) },
	{ "GC time $s ( $s elapsed)", CPU_AND_WALL(GC) },
	{ "Total time $s ( $s elapsed)", CPU_AND_WALL(TOTAL) },
	{ 0 },
};

static const struct pattern one_line_parts[] = {
	{ "<<ghc: # bytes, # GCs", { GHC_ALLOCATED_BYTES, GHC_COLLECTIONS } },
	{ "#/# avg/max bytes residency (# samples)",
	  { GHC_MEAN_RESIDENCY, GHC_MAX_RESIDENCY, GHC_RESIDENCY_SAMPLES } },
	{ "#M in use", { GHC_MEMORY_MIB } },
	{ "$ INIT (-$ elapsed)", CPU_AND_WALL(INIT) },
	{ "$ INIT ($ elapsed)", CPU_AND_WALL(INIT) },
	{ "$ MUT ($ elapsed)", CPU_AND_WALL(MUTATOR) },
	{ "$ GC ($ elapsed)", CPU_AND_WALL(GC) },
	{ 0 },
};

#define PAIR(key, value) "(\"" key "\", \"" value "\")"

static const struct pattern machine_pairs[] = {
	{ PAIR("bytes allocated", "#"), { GHC_ALLOCATED_BYTES } },
	{ PAIR("copied_bytes", "#"), { GHC_COPIED_BYTES } },
	{ PAIR("num_GCs", "#"), { GHC_COLLECTIONS } },
	{ PAIR("average_bytes_used", "#"), { GHC_MEAN_RESIDENCY } },
	{ PAIR("max_bytes_used", "#"), { GHC_MAX_RESIDENCY } },
	{ PAIR("num_byte_usage_samples", "#"), { GHC_RESIDENCY_SAMPLES } },
	{ PAIR("peak_megabytes_allocated", "#"), { GHC_MEMORY_MIB } },
	{ PAIR("init_cpu_seconds", "$"), { GHC_INIT_CPU } },
	{ PAIR("init_wall_seconds", "$"), { GHC_INIT_WALL } },
	{ PAIR("mut_cpu_seconds", "$"), { GHC_MUTATOR_CPU } },
	{ PAIR("mut_wall_seconds", "$"), { GHC_MUTATOR_WALL } },
	{ PAIR("mutator_cpu_seconds", "$"), { GHC_MUTATOR_CPU } },
	{ PAIR("mutator_wall_seconds", "$"), { GHC_MUTATOR_WALL } },
	{ PAIR("GC_cpu_seconds", "$"), { GHC_GC_CPU } },
	{ PAIR("GC_wall_seconds", "$"), { GHC_GC_WALL } },
	{ PAIR("total_cpu_seconds", "$"), { GHC_TOTAL_CPU } },
	{ PAIR("total_wall_seconds", "$"), { GHC_TOTAL_WALL } },
	{ PAIR("gen_#_collections", "#"), { GHC_GENERATION, GHC_GENERATION_COUNT } },
	{ PAIR("gen_#_cpu_seconds", "$"), { GHC_GENERATION, GHC_GENERATION_CPU } },
	{ PAIR("gen_#_wall_seconds", "$"), { GHC_GENERATION, GHC_GENERATION_WALL } },
	{ PAIR("gen_#_max_pause_seconds", "$"), { GHC_GENERATION, GHC_GENERATION_MAX } },
	{ PAIR("nonmoving_sync_wall_seconds", "$"), { GHC_SYNC_WALL } },
	{ PAIR("nonmoving_sync_max_pause_seconds", "$"), { GHC_SYNC_MAX } },
	{ PAIR("nonmoving_concurrent_cpu_seconds", "$"), { GHC_CONCURRENT_CPU } },
	{ PAIR("nonmoving_concurrent_wall_seconds", "$"), { GHC_CONCURRENT_WALL } },
	{ 0 },
};

struct ghc_figures ghc_figures_unmeasured(void)
{
	struct ghc_figures figures;

	for (size_t i = 0; i < GHC_FIELD_COUNT; i++)
		figures.of[i] = (struct ghc_figure){ UNMEASURED, UNMEASURED };
	return figures;
}

struct cost ghc_figures_cost(const struct ghc_figures *figures, enum ghc_field cpu)
{
	return (struct cost){ .cpu_ns = figures->of[cpu].value,
			      .wall_ns = figures->of[cpu + 1].value };
}

/* With or without commas. A leading zero is what a cut leaves of a longer number. */
static bool scan_count(const char **at, int64_t *count)
{
	int64_t group;

	if ((**at == '0' && is_digit((*at)[1])) || !scan_integer(at, count))
		return false;
	while (**at == ',' && is_digit((*at)[1])) {
		const char *first = ++*at;

		if (!scan_integer(at, &group) || *at - first != 3 || *count >= MEASURE_MAX / 1000)
			return false;
		*count = *count * 1000 + group;
	}
	return true;
}

/* Profiled programs can print negative times, which measure nothing. */
static bool scan_seconds(const char **at, struct ghc_figure *time)
{
	bool negative = scan_text(at, "-");

	if (!scan_decimal(at, NS_PER_S, &time->value, &time->resolution))
		return false;
	if (negative)
		time->value = UNMEASURED;
	return true;
}

/* Returns where the match ends, or NULL. */
static const char *match(const struct pattern *pattern, const char *at, struct ghc_figures *figures)
{
	struct ghc_figure numbers[ARRAY_SIZE(pattern->fields)];
	size_t count = 0;

	for (const char *wanted = pattern->text; *wanted; wanted++) {
		struct ghc_figure number = { .resolution = 1 };

		if (*wanted == ' ') {
			scan_spaces(&at);
		} else if (*wanted == '*') {
			at += strspn(at, "0123456789");
		} else if (*wanted == '#' || *wanted == '$') {
			if (!(*wanted == '#' ? scan_count(&at, &number.value)
					     : scan_seconds(&at, &number)))
				return NULL;
			numbers[count++] = number;
		} else if (*at++ != *wanted) {
			return NULL;
		}
	}
	for (size_t i = 0; i < count; i++)
		if (pattern->fields[i] != GHC_NO_FIELD)
			figures->of[pattern->fields[i]] = numbers[i];
	return at;
}

static const char *match_any(const struct pattern *patterns, const char *at,
			     struct ghc_figures *figures)
{
	const char *end = NULL;

	for (; patterns->text && !end; patterns++)
		end = match(patterns, at, figures);
	return end;
}

/* Tries the start of each word, since the program's own output may stand in front. */
static const char *find_any(const struct pattern *patterns, const char *at,
			    struct ghc_figures *figures)
{
	for (; *at; scan_spaces(&at)) {
		const char *end = match_any(patterns, at, figures);

		if (end)
			return end;
		at = strchrnul(at, ' ');
	}
	return NULL;
}

bool ghc_closing_read(struct line line, struct ghc_figures *figures)
{
	const char *at = strstr(line.text, "<<ghc:");

	*figures = ghc_figures_unmeasured();
	if (at) {
		while (at)
			at = find_any(one_line_parts, at, figures);
		return measured(figures->of[GHC_COLLECTIONS].value);
	}
	at = strstr(line.text, "(\"");
	return ((at && match_any(machine_pairs, at, figures)) ||
		find_any(summary_lines, line.text, figures)) &&
	       figures->of[GHC_GENERATION].value < GHC_MOST_GENERATIONS;
}
