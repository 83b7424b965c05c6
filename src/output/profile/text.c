#include "output/profile/profile.h"
#include "output/profile/top_rows.h"
#include "runtimes/runtime.h"

#define SHOWN_LINES 8
#define SHOWN_METHODS 5
#define SHOWN_LABELS 5
/* In a summary, for each weight type after the first. */
#define FEWER_LINES 3
/* A summary does not say where the rest went if it is less than one part in this many. */
#define SMALLEST_REST 100

static void add_share(struct table *table, const struct profile *profile, int64_t amount,
		      enum weight_type weight)
{
	table_label(table, label_percent((double)amount / (double)profile_total(profile, weight)));
}

static void add_heading(struct section *section, const struct summary *summary,
			enum weight_type weight)
{
	const struct weight_description *type = &weight_types[weight];
	const struct profile *profile = summary_profile(summary);
	int64_t all = profile_total(profile, weight);
	const struct amount *total = &profile_root(profile)->total[weight];
	int64_t paused_ns = summary_total(summary)->all.paused.wall_ns;
	CLEANUP_FREE char *line =
		must_format("%s by line: %s", type->title, amount_with_unit(all, weight).text);

	if (amount_style(weight) == AMOUNT_SAMPLES)
		sentence_add(&line, "%s, for %s",
			     total->squares > (double)all
				     ? " (scaled up where the rate was reduced)"
				     : "",
			     label_duration(total->weight).text);
	if (amount_style(weight) != AMOUNT_COUNT)
		sentence_add(&line, " of %s", type->noun);
	/* Pause time is the one weight whose true total we know without sampling. */
	if (weight == WEIGHT_TYPE_GC && paused_ns - all > paused_ns / 1000)
		sentence_add(&line, " have a stack, out of %s ms", label_ms(paused_ns).text);
	if (type->is_snapshot)
		sentence_add(&line, ", in the latest snapshot%s",
			     summary_process_count(summary) > 1 ? " of each process" : "");
	section_heading(section, "%s.", line);
}

void profile_build_rows(struct section *section, const struct summary *summary,
			enum weight_type weight)
{
	const struct profile *profile = summary_profile(summary);
	CLEANUP_FREE char *headings = must_format(
		"%s|%s|share", weight_types[weight].counts_samples ? "Spent on" : "Charged to",
		amount_unit(weight));
	struct table table = table_with("lrr", headings);

	add_heading(section, summary, weight);
	if (profile_row(profile, ROW_LINES, weight) < profile_total(profile, weight)) {
		for (enum profile_row row = 0; row < ROW_COUNT; row++) {
			int64_t amount = profile_row(profile, row, weight);

			if (!amount)
				continue;
			table_cell(&table, "%s%s", profile_row_name(row),
				   row == ROW_INTERPRETED ? " (jruby -X+C gives it lines)" : "");
			table_label(&table, amount_label(amount, weight));
			add_share(&table, profile, amount, weight);
		}
	}
	section_table(section, &table);
}

/* Leaves out the runtime's own threads, whose share changes with the cores and the warm-up. */
static struct amount own_threads(const struct summary *summary, enum weight_type weight)
{
	static const enum profile_row others[] = { ROW_JIT, ROW_NATIVE, ROW_GC };
	const struct profile *profile = summary_profile(summary);
	bool gc_is_own = runtime_of(&summary_total(summary)->process)->collects_on_one_thread;
	struct amount own = profile_root(profile)->total[weight];

	for (size_t i = 0; weight_types[weight].counts_samples && i < ARRAY_SIZE(others); i++) {
		struct amount row = profile_row_amounts(profile, others[i])[weight];

		if (others[i] != ROW_GC || !gc_is_own)
			own = (struct amount){ own.samples - row.samples, own.weight - row.weight,
					       own.squares - row.squares };
	}
	return own;
}

static void add_weight(struct top_rows *top, const struct summary *summary, bool first,
		       bool details)
{
	int64_t own = amount_shown(top->whole, top->weight);
	int64_t all = profile_total(top->profile, top->weight);
	int64_t without_line = all - profile_row(top->profile, ROW_LINES, top->weight);

	if (details || (first && without_line > all / SMALLEST_REST))
		profile_build_rows(top->section, summary, top->weight);
	else
		add_heading(top->section, summary, top->weight);
	if (own < all)
		section_paragraph(top->section,
				  "The shares below are of the program's own threads: %s.",
				  amount_with_unit(own, top->weight).text);
	top_rows_add_lines(top, first || details ? SHOWN_LINES : FEWER_LINES);
	if (details)
		top_rows_add_methods(top, SHOWN_METHODS);
	if (first || details)
		top_rows_add_methods_by_total(top, SHOWN_METHODS);
	if (weight_types[top->weight].label_name)
		top_rows_add_labels(top, SHOWN_LABELS);
}

static void add_legend(struct section *section, const char *app, bool has_ties)
{
	if (app)
		section_item(section,
			     "What gems and libraries cost is charged to the line in %s that "
			     "called them; "
			     "`--app /` shows their own lines.",
			     app);
	section_item(section, "The error is the 95%% margin of sampling, in percentage points.%s",
		     has_ties ? " Rows with the same rank cannot be told apart." : "");
	section_item(
		section, "`pausewatch annotate --top 20%s",
		app ? " --app FOLDER` shows the source."
		    : "` shows the source. `--app FOLDER` charges libraries to your own lines.");
}

void profile_build(struct section *section, const struct summary *summary, bool details)
{
	struct amount whole[WEIGHT_TYPE_COUNT];
	struct top_rows top = { .section = section,
				.profile = summary_profile(summary),
				.whole = whole };
	const char *app = NULL;
	bool first = true;

	for (top.weight = 0; top.weight < WEIGHT_TYPE_COUNT; top.weight++) {
		if (!profile_total(top.profile, top.weight) || weight_types[top.weight].is_native)
			continue;
		whole[top.weight] = own_threads(summary, top.weight);
		add_weight(&top, summary, first, details);
		app = app ?: profile_app(top.profile, top.weight);
		first = false;
	}
	if (!first)
		add_legend(section, app, top.has_ties);
}
