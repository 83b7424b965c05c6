/* Turns GHC's statistics into events. */
#include "logs/ghc/statistics.h"
#include "logs/scan.h"

/*
 * A row is a major collection if it is of the oldest generation, and the file does not say up front
 * which that is. So this many rows are held back, in the hope that one shows it.
 */
#define HELD_ROWS 64

struct ghc_text {
	struct ghc_statistics statistics;
	struct log *log;
	struct log_run out;
	bool begun;
	struct ghc_row held[HELD_ROWS];
	size_t held_count;
	int64_t first_oldest; /* The guess at the oldest generation when the held rows were sent. */
	int64_t last_start_ns;
};

static void begin(struct ghc_text *text, const struct ghc_run *run)
{
	if (text->begun)
		return;
	text->begun = true;
	text->out = log_run_begin(text->log, "ghc", 0);
	text->held_count = 0;
	text->first_oldest = UNMEASURED;
	text->last_start_ns = 0;
	if (run->has_heading)
		log_run_saw_time(&text->out, 0);
}

static void send_row(struct ghc_text *text, const struct ghc_row *row, int64_t oldest)
{
	struct pause pause = pause_new(text->out.process.id);

	pause.paused = row->paused;
	if (row->is_sync) {
		pause.kind = GC_KIND_SYNC;
		text->out.process.capabilities &= ~SEES_CPU; /* GHC gives none for a sync. */
		log_run_pause(&text->out, NULL, &pause);
		return;
	}

	struct collection collection = log_run_new_collection(&text->out);
	collection.kind = row->generation == oldest ? GC_KIND_MAJOR : GC_KIND_MINOR;
	collection.used_after_bytes = row->live_bytes;
	/* Rounding can put a start before the previous one. */
	text->last_start_ns = measure_max(text->last_start_ns, row->end_ns - row->paused.wall_ns);
	pause.start_ns = text->last_start_ns;
	log_run_pause(&text->out, &collection, &pause);
	log_run_collection(&text->out, &collection);
}

static void release_rows(struct ghc_text *text, const struct ghc_run *run)
{
	if (measured(text->first_oldest))
		return;
	if (run->rows)
		text->out.process.capabilities =
			SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS | SEES_CPU;
	text->first_oldest = ghc_run_oldest_generation(run);
	for (size_t i = 0; i < text->held_count; i++)
		send_row(text, &text->held[i], text->first_oldest);
}

static void take_row(void *self, const struct ghc_run *run, const struct ghc_row *row)
{
	struct ghc_text *text = self;

	begin(text, run);
	if (text->held_count < HELD_ROWS) {
		text->held[text->held_count++] = *row;
		return;
	}
	release_rows(text, run);
	send_row(text, row, measure_max(text->first_oldest, run->oldest_in_rows));
}

/* A figure that one of the generations lacks is unknown for them together. */
static struct totals sum_generations(const struct ghc_run *run, int64_t first, int64_t last,
				     struct totals sum)
{
	int64_t *sums[] = { &sum.count, &sum.paused.cpu_ns, &sum.paused.wall_ns, &sum.max_ns };

	for (size_t i = 0; i < ARRAY_SIZE(sums); i++) {
		size_t field = GHC_GENERATION_COUNT + i;

		for (int64_t generation = first; generation <= last; generation++) {
			int64_t value = run->generations[generation].closing.of[field].value;

			if (!measured(value)) {
				*sums[i] = UNMEASURED;
				break;
			}
			if (field == GHC_GENERATION_MAX)
				*sums[i] = measure_max(*sums[i], value);
			else
				measure_add(sums[i], value);
		}
	}
	sum.resolution_ns = run->generations[first].closing.of[GHC_GENERATION_CPU].resolution;
	return sum;
}

/* GHC 8.2 charges a collection's time to the wrong generation. */
static bool rows_contradict_generations(const struct ghc_run *run)
{
	for (int64_t i = 0; i <= run->oldest_in_closing; i++) {
		const struct ghc_generation *generation = &run->generations[i];
		int64_t stated = generation->closing.of[GHC_GENERATION_MAX].value;

		if (measured(stated) &&
		    generation->longest_row_ns - run->row_resolution_ns > stated)
			return true;
	}
	return false;
}

static void send_kind_totals(struct log_run *out, const struct ghc_run *run)
{
	int64_t oldest = run->oldest_in_closing;
	struct totals kinds[] = {
		sum_generations(run, 0, oldest - 1, totals_new(out->process.id, GC_KIND_MINOR)),
		sum_generations(run, oldest, oldest, totals_new(out->process.id, GC_KIND_MAJOR)),
	};

	if (!oldest) {
		kinds[0].count = 0;
		kinds[0].paused = (struct cost){ 0 };
		kinds[0].resolution_ns = UNMEASURED;
	}
	if (rows_contradict_generations(run)) {
		log_run_note(out, "summary_contradicts_rows",
			     "The summary's times by generation contradict the rows, so the "
			     "minor and major times are summed from the rows.");
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
			kinds[i].paused = COST_UNMEASURED;
			kinds[i].max_ns = kinds[i].resolution_ns = UNMEASURED;
		}
	}
	out->process.capabilities |= SEES_KINDS;
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		log_run_totals(out, &kinds[i]);
}

static void send_totals(struct log_run *out, const struct ghc_run *run)
{
	const struct ghc_figure *of = run->closing.of;
	struct totals all = totals_new(out->process.id, GC_KIND_UNKNOWN);
	struct totals syncs = totals_new(out->process.id, GC_KIND_SYNC);

	all.count = ghc_run_collections(run);
	/* With nothing before it, "GC time" may be what a cut has left of "CONC GC time". */
	if (measured(all.count) || measured(of[GHC_MUTATOR_CPU].value)) {
		all.paused = ghc_figures_cost(&run->closing, GHC_GC_CPU);
		all.resolution_ns = of[GHC_GC_WALL].resolution;
	}
	if (ghc_run_lists_generations(run)) {
		struct totals listed = sum_generations(run, 0, run->oldest_in_closing,
						       totals_new(all.process, all.kind));

		all.max_ns = listed.max_ns;
		if (measured(all.paused.wall_ns) &&
		    measure_difference(listed.paused.wall_ns, all.paused.wall_ns) / 4 >
			    measure_max(all.resolution_ns, all.paused.wall_ns / 100))
			log_run_note(out, "census_included",
				     "The generations' times add up to more than the GC time; "
				     "under heap profiling, they include the census.");
		send_kind_totals(out, run);
	}
	log_run_totals(out, &all);

	syncs.count = of[GHC_SYNCS].value;
	/* The machine-readable form has no count; the one that -s prints is the oldest's. */
	if (!measured(syncs.count) && ghc_run_lists_generations(run))
		syncs.count = run->generations[run->oldest_in_closing]
				      .closing.of[GHC_GENERATION_COUNT]
				      .value;
	syncs.paused.wall_ns = of[GHC_SYNC_WALL].value;
	syncs.resolution_ns = of[GHC_SYNC_WALL].resolution;
	syncs.max_ns = of[GHC_SYNC_MAX].value;
	if (measured(syncs.paused.wall_ns)) {
		out->process.capabilities &= ~SEES_CPU;
		log_run_totals(out, &syncs);
	}
}

static void fill_account(struct account *account, const struct ghc_run *run)
{
	const struct ghc_figure *of = run->closing.of;
	struct ghc_residency residency = ghc_run_closing_residency(run);
	struct ghc_residency in_rows = ghc_run_row_residency(run);
	int64_t mebibytes = of[GHC_MEMORY_MIB].value;

	account->init = ghc_figures_cost(&run->closing, GHC_INIT_CPU);
	account->mutator = ghc_figures_cost(&run->closing, GHC_MUTATOR_CPU);
	account->concurrent = ghc_figures_cost(&run->closing, GHC_CONCURRENT_CPU);
	account->total = ghc_figures_cost(&run->closing, GHC_TOTAL_CPU);
	account->time_resolution_ns =
		measure_max(of[GHC_INIT_CPU].resolution, of[GHC_TOTAL_CPU].resolution);
	account->parallel_minors =
		run->oldest_in_closing > 0
			? run->generations[0].closing.of[GHC_GENERATION_PARALLEL].value
			: UNMEASURED;
	account->allocated_bytes = of[GHC_ALLOCATED_BYTES].value;
	/* Without the lines around it, a cut may have taken a part of this one. */
	if (measured(account->allocated_bytes) && measured(account->mutator.cpu_ns))
		account->copied_bytes = of[GHC_COPIED_BYTES].value;
	if (measured(mebibytes) && mebibytes <= MEASURE_MAX / BYTES_PER_MIB)
		account->memory_bytes = mebibytes * BYTES_PER_MIB;

	if (!measured(residency.max_bytes))
		residency = in_rows;
	else if (residency.samples == in_rows.samples && residency.max_bytes == in_rows.max_bytes)
		residency.mean_bytes = in_rows.mean_bytes;
	account->residency_samples = residency.samples;
	if (residency.samples) {
		account->max_residency_bytes = residency.max_bytes;
		account->mean_residency_bytes = residency.mean_bytes;
	}
}

static void send_notes(struct ghc_text *text, const struct ghc_run *run)
{
	struct log_run *out = &text->out;

	if (!run->rows) {
		log_run_note(out, "no_rows",
			     "This file has only totals. To get a row for each collection, run the "
			     "program with +RTS -S.");
		return;
	}
	log_run_note(
		out, "times_rounded",
		"GHC rounds each collection's time to %g ms, so the percentiles are rounded too.",
		(double)run->row_resolution_ns / NS_PER_MS);
	if (!measured(run->closing.of[GHC_GC_WALL].value))
		log_run_warn(out, "summary_missing",
			     "The closing summary is missing or cut, so the times are sums of "
			     "rounded rows.");
	if (text->first_oldest != ghc_run_oldest_generation(run))
		log_run_warn(
			out, "kinds_uncertain",
			"The oldest generation first appears late in the file, so some rows have "
			"the wrong kind, minor or major. A summary's totals are not affected.");
}

static void end_run(void *self, const struct ghc_run *run)
{
	struct ghc_text *text = self;
	struct log_run *out = &text->out;
	int64_t total_ns = run->closing.of[GHC_TOTAL_WALL].value;

	begin(text, run);
	release_rows(text, run);
	if (measured(total_ns)) {
		log_run_saw_time(out, 0);
		out->process.end_ns = total_ns;
	}
	if (run->has_closing) {
		out->process.ending = ENDING_EXIT;
		send_totals(out, run);
	}
	fill_account(&out->process.account, run);
	send_notes(text, run);
	log_run_end(out);
	text->begun = false;
}

static bool parse_line(struct log *log, void *state, struct line line)
{
	struct ghc_text *text = state;

	if (!text->log) {
		text->log = log;
		text->statistics.listener = (struct ghc_listener){ take_row, end_run, text };
	}

	enum ghc_line kind = ghc_statistics_take(&text->statistics, line);
	if (kind == GHC_LINE_NOT_UNDERSTOOD)
		log_not_understood(log);
	return kind != GHC_LINE_OTHER;
}

static void end_file(struct log *, void *state)
{
	struct ghc_text *text = state;

	ghc_statistics_end_run(&text->statistics);
}

const struct log_format ghc_text_format = {
	.name = "GHC statistics log",
	.description = "GHC's statistics (+RTS -S, -s, -t, or -t --machine-readable)",
	.state_size = sizeof(struct ghc_text),
	.find_record = ghc_statistics_find_record,
	.recognises = ghc_statistics_recognise,
	.parse_line = parse_line,
	.stands_alone = true,
	.next_file = end_file,
	.finish = end_file,
};
