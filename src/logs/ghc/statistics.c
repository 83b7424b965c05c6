#include "logs/ghc/statistics.h"

#include "logs/scan.h"

#define DEFAULT_OLDEST_GENERATION 1

void ghc_run_clear(struct ghc_run *run)
{
	*run = (struct ghc_run){ .closing = ghc_figures_unmeasured(),
				 .oldest_in_closing = UNMEASURED };
	for (size_t i = 0; i < GHC_MOST_GENERATIONS; i++)
		run->generations[i].closing = run->closing;
}

/*
 * A number that lost digits to a cut is under half of its true value, which the allocation rate
 * times the MUT time gives.
 */
static void drop_cut_allocation(struct ghc_figure *of)
{
	struct ghc_figure mutator = of[GHC_MUTATOR_CPU];
	double least_s = (double)(mutator.value - mutator.resolution) / NS_PER_S;

	if (least_s > 0 && (double)of[GHC_ALLOCATED_BYTES].value <
				   (double)of[GHC_ALLOCATION_RATE].value * least_s / 2)
		of[GHC_ALLOCATED_BYTES].value = UNMEASURED;
}

void ghc_statistics_end_run(struct ghc_statistics *statistics)
{
	drop_cut_allocation(statistics->run.closing.of);
	if (statistics->in_run)
		statistics->listener.run_ended(statistics->listener.self, &statistics->run);
	statistics->in_run = false;
}

static void begin_run(struct ghc_statistics *statistics)
{
	ghc_statistics_end_run(statistics);
	ghc_run_clear(&statistics->run);
	statistics->in_run = true;
}

static void take_row(struct ghc_statistics *statistics, const struct ghc_row *row)
{
	struct ghc_run *run = &statistics->run;

	/* The total time can step back a little within a run. */
	if (!statistics->in_run ||
	    (!row->is_sync && (run->has_closing || row->end_ns < run->last_row_end_ns / 2)))
		begin_run(statistics);
	if (!row->is_sync) {
		struct ghc_generation *generation = &run->generations[row->generation];

		run->rows++;
		run->row_resolution_ns = row->resolution_ns;
		run->last_row_end_ns = row->end_ns;
		run->oldest_in_rows = measure_max(run->oldest_in_rows, row->generation);
		generation->rows++;
		measure_add(&generation->live_bytes_sum, row->live_bytes);
		generation->max_live_bytes =
			measure_max(generation->max_live_bytes, row->live_bytes);
		generation->longest_row_ns =
			measure_max(generation->longest_row_ns, row->paused.wall_ns);
	}
	if (statistics->listener.row)
		statistics->listener.row(statistics->listener.self, run, row);
}

static struct ghc_figures *place_for(struct ghc_run *run, const struct ghc_figures *incoming)
{
	int64_t generation = incoming->of[GHC_GENERATION].value;

	return measured(generation) ? &run->generations[generation].closing : &run->closing;
}

/* Allocation comes first in every format, and no figure comes twice. */
static bool is_of_another_run(struct ghc_run *run, const struct ghc_figures *incoming)
{
	const struct ghc_figures *known = place_for(run, incoming);

	for (size_t i = 0; i < GHC_FIELD_COUNT; i++)
		if (i != GHC_GENERATION && measured(incoming->of[i].value) &&
		    measured(known->of[i].value))
			return true;
	/* Only a -t line gives both figures, and a run with rows has none: so it is a new run. */
	return measured(incoming->of[GHC_ALLOCATED_BYTES].value) &&
	       (run->has_closing || (run->rows && measured(incoming->of[GHC_COLLECTIONS].value)));
}

static void take_closing(struct ghc_statistics *statistics, const struct ghc_figures *incoming)
{
	struct ghc_run *run = &statistics->run;
	int64_t generation = incoming->of[GHC_GENERATION].value;

	if (!statistics->in_run || is_of_another_run(run, incoming))
		begin_run(statistics);

	struct ghc_figures *known = place_for(run, incoming);
	for (size_t i = 0; i < GHC_FIELD_COUNT; i++)
		if (measured(incoming->of[i].value))
			known->of[i] = incoming->of[i];
	run->has_closing = true;
	run->oldest_in_closing = measure_max(run->oldest_in_closing, generation);
	run->generations_ended = !measured(generation);
}

static bool looks_like_statistics(struct line line)
{
	static const char *const marks[] = {
		"(Gen:",        "*MAJOR*",
		"# sync ",      "<<ghc:",
		" colls,",      " syncs,",
		" parallel, ",  "collections in generation",
		"INIT    time", "MUT     time",
		"GC      time", "bytes allocated in the heap",
		"Total   time", "bytes maximum residency",
	};

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (strstr(line.text, marks[i]))
			return !strstr(line.text, "%GC");
	return false;
}

/* Where the number that ends at `end` starts. */
static const char *number_before(const char *line, const char *end)
{
	while (end > line && end[-1] == ' ')
		end--;
	while (end > line && (is_digit(end[-1]) || end[-1] == ','))
		end--;
	return end;
}

bool ghc_statistics_find_record(struct line line, struct log_record *record)
{
	struct ghc_figures figures;
	struct ghc_row row;
	const char *at;

	if (ghc_row_read(line, &row) && !row.is_sync) {
		*record = log_record_new(RECORD_PAUSE, number_before(line.text, row.after_alloc));
		record->clock_ns = row.end_ns;
		return true;
	}
	if (ghc_is_row_heading(line)) {
		*record = log_record_new(RECORD_HEADER, strstr(line.text, "Alloc "));
		record->begins_run = true;
		return true;
	}
	if ((at = strstr(line.text, " bytes allocated in the heap")))
		at = number_before(line.text, at);
	else
		at = strstr(line.text, "<<ghc:") ?: strstr(line.text, "[(\"bytes allocated\"");
	*record = log_record_new(RECORD_DETAIL, at);
	return at && ghc_closing_read(line, &figures);
}

bool ghc_statistics_recognise(struct line line)
{
	struct ghc_figures figures;

	return ghc_closing_read(line, &figures);
}

enum ghc_line ghc_statistics_take(struct ghc_statistics *statistics, struct line line)
{
	struct ghc_figures figures;
	struct ghc_row row;

	if (ghc_row_read(line, &row)) {
		take_row(statistics, &row);
	} else if (ghc_is_row_heading(line)) {
		begin_run(statistics);
		statistics->run.has_heading = true;
	} else if (ghc_closing_read(line, &figures)) {
		take_closing(statistics, &figures);
	} else {
		return looks_like_statistics(line) ? GHC_LINE_NOT_UNDERSTOOD : GHC_LINE_OTHER;
	}
	return GHC_LINE_TAKEN;
}

static int64_t listed_collections(const struct ghc_run *run)
{
	int64_t sum = UNMEASURED;

	for (int64_t i = 0; i <= run->oldest_in_closing; i++) {
		int64_t count = run->generations[i].closing.of[GHC_GENERATION_COUNT].value;

		if (!measured(count))
			return UNMEASURED;
		measure_add(&sum, count);
	}
	return sum;
}

bool ghc_run_lists_generations(const struct ghc_run *run)
{
	int64_t listed = listed_collections(run), stated = run->closing.of[GHC_COLLECTIONS].value;

	return measured(listed) && run->oldest_in_closing >= run->oldest_in_rows &&
	       (measured(stated) ? listed == stated : run->generations_ended);
}

int64_t ghc_run_oldest_generation(const struct ghc_run *run)
{
	return run->has_closing && ghc_run_lists_generations(run)
		       ? run->oldest_in_closing
		       : measure_max(run->oldest_in_rows, DEFAULT_OLDEST_GENERATION);
}

int64_t ghc_run_collections(const struct ghc_run *run)
{
	return ghc_run_lists_generations(run) ? listed_collections(run)
					      : run->closing.of[GHC_COLLECTIONS].value;
}

struct ghc_residency ghc_run_closing_residency(const struct ghc_run *run)
{
	const struct ghc_figure *of = run->closing.of;

	return (struct ghc_residency){ of[GHC_MEAN_RESIDENCY].value, of[GHC_MAX_RESIDENCY].value,
				       of[GHC_RESIDENCY_SAMPLES].value };
}

struct ghc_residency ghc_run_row_residency(const struct ghc_run *run)
{
	const struct ghc_generation *oldest = &run->generations[ghc_run_oldest_generation(run)];

	if (!oldest->rows)
		return (struct ghc_residency){ UNMEASURED, UNMEASURED, UNMEASURED };
	return (struct ghc_residency){ oldest->live_bytes_sum / oldest->rows,
				       oldest->max_live_bytes, oldest->rows };
}
