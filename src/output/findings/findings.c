#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/memory/trend.h"
#include "base/text.h"
#include "output/findings/rule.h"

/* A run shorter than this shows only the program's start-up. */
#define LEAST_RUN_NS NS_PER_S
/* A process is ignored if it ran under a second, and the longest ran this many times longer. */
#define BRIEF_FACTOR 20

static void finding_deinit(struct finding *finding)
{
	free(finding->title);
	free(finding->evidence);
	free(finding->advice);
	strings_clear(&finding->settings);
}

void findings_deinit(struct findings *findings)
{
	ARRAY_FOR_EACH(finding, *findings)
		finding_deinit(finding);
	free(findings->items);
}

static void apply(struct rule_context *context, void (*const *rules)(struct rule_context *))
{
	while (rules && *rules)
		(*rules++)(context);
}

/* Whether the findings so far account for much of the time in pauses. */
static bool pauses_are_explained(const struct rule_context *context)
{
	ARRAY_FOR_EACH(finding, context->found)
		if (finding->cost >=
			    rule_share(context, context->figures->all.paused.wall_ns) / 3 &&
		    finding->role != ROLE_OUTSIDE)
			return true;
	return false;
}

static int worst_first(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (a->severity != b->severity)
		return a->severity < b->severity ? 1 : -1;
	return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank)
				  : strcmp(a->code, b->code);
}

/* Takes ownership of the finding. Of those with the same code, only the worst is kept. */
static void merge(struct findings *all, struct finding finding)
{
	ARRAY_FOR_EACH(known, *all) {
		if (!text_equal(known->code, finding.code))
			continue;
		finding.process_count = ++known->process_count;
		if (worst_first(&finding, known) < 0) {
			finding_deinit(known);
			*known = finding;
		} else {
			finding_deinit(&finding);
		}
		return;
	}
	*ARRAY_PUSH(*all) = finding;
}

/* A leak makes other problems worse, so it is HIGH if any of them is. */
static void raise_leak(struct findings *found)
{
	bool is_costly = false;

	ARRAY_FOR_EACH(finding, *found)
		is_costly |= finding->severity == SEVERITY_HIGH && finding->role != ROLE_OUTSIDE;
	ARRAY_FOR_EACH(finding, *found)
		if (is_costly && finding->role == ROLE_LEAK)
			finding->severity = SEVERITY_HIGH;
}

static void examine(const struct summary *summary, const struct figures *figures,
		    struct findings *all)
{
	struct rule_context context = { .summary = summary, .figures = figures };

	apply(&context, shared_rules);
	apply(&context, rule_set_of(&figures->process)->rules);
	if (!pauses_are_explained(&context))
		apply(&context, fallback_rules);
	raise_leak(&context.found);
	ARRAY_FOR_EACH(finding, context.found) {
		if (isfinite(finding->cost))
			sentence_add(&finding->evidence,
				     " Fixing it would save at most %s of the run time.",
				     label_percent(finding->cost).text);
		merge(all, *finding);
	}
	free(context.found.items);
}

static void examine_total(const struct summary *summary, struct findings *all)
{
	struct rule_context context = { .summary = summary, .figures = summary_total(summary) };
	const struct rule_set *set = rule_set_of(&context.figures->process);

	if (set->rule_for_total)
		set->rule_for_total(&context);
	ARRAY_FOR_EACH(finding, context.found)
		merge(all, *finding);
	free(context.found.items);
}

static void tell_why_healthy(struct finding *finding, const struct summary *summary)
{
	const struct figures *total = summary_total(summary);
	enum trend_kind worst = TREND_UNKNOWN;

	for (size_t i = 0; i < summary_process_count(summary); i++) {
		enum trend_kind kind = summary_process(summary, i)->trend.kind;

		worst = kind > worst ? kind : worst;
	}
	sentence_add(&finding->evidence, "GC took %s of the time",
		     label_percent(figures_share(total)).text);
	if (total->all.max_ns > 0)
		sentence_add(&finding->evidence, ", and its longest pause %s",
			     label_duration(total->all.max_ns).text);
	sentence_add(&finding->evidence, "%s.",
		     worst == TREND_UNKNOWN      ? ". Whether memory grows is not known"
		     : worst == TREND_WARMING_UP ? ". Memory is still warming up"
						 : ". Memory is not growing");
}

static void add_overall(const struct summary *summary, int64_t longest_ns, struct findings *all)
{
	const struct figures *total = summary_total(summary);
	struct rule_context context = { summary, total, *all };
	struct finding *finding;

	if (!all->count && (!isfinite(figures_share(total)) || figures_are_incomplete(total))) {
		finding = rule_add_finding(&context, "not_judged", UNMEASURED,
					   "There is not enough data to judge this run.");
		finding->evidence = must_strdup(
			"No problem was found, but GC's total share of the time is unknown.");
		finding->advice = must_strdup("See the notes for what is missing.");
	} else if (longest_ns < LEAST_RUN_NS) {
		finding = rule_add_finding(
			&context, "too_short", UNMEASURED, "The run is too short to judge%s.",
			all->count ? "; the findings above may come from its start-up alone" : "");
		finding->evidence = must_format("It covers %s.", label_duration(longest_ns).text);
		finding->advice = must_strdup("Record ten seconds or more of its usual work.");
	} else {
		finding = rule_add_finding(&context, "healthy", UNMEASURED,
					   "Nothing here is worth tuning.");
		tell_why_healthy(finding, summary);
		finding->advice = must_strdup("If it is slow, the cause is elsewhere.");
	}
	finding->severity = SEVERITY_INFO;
	finding->pid = UNMEASURED;
	finding->process_count = summary_process_count(summary);
	*all = context.found;
}

struct findings findings_find(const struct summary *summary)
{
	struct findings all = { 0 };
	int64_t longest_ns = 0;

	for (size_t i = 0; i < summary_process_count(summary); i++)
		longest_ns = measure_max(longest_ns, summary_process(summary, i)->least_elapsed_ns);
	for (size_t i = 0; i < summary_process_count(summary); i++) {
		const struct figures *figures = summary_process(summary, i);
		bool brief = figures->least_elapsed_ns <
			     measure_min(LEAST_RUN_NS, longest_ns / BRIEF_FACTOR);

		if (!brief)
			examine(summary, figures, &all);
	}
	examine_total(summary, &all);
	if ((!all.count || longest_ns < LEAST_RUN_NS) && summary_process_count(summary))
		add_overall(summary, longest_ns, &all);
	if (all.count)
		qsort(all.items, all.count, sizeof(*all.items), worst_first);
	return all;
}

const char *severity_name(enum severity severity)
{
	static const char *const names[] = { "info", "medium", "high" };

	return names[severity];
}
