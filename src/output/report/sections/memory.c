/* Memory over time, and what its trend says. Of several processes, the most worrying is shown. */
#include <inttypes.h>

#include "base/json.h"
#include "output/report/memory_words.h"
#include "output/report/sections.h"

static void add_unexplained(char **sentence, const struct figures *figures)
{
	struct memory_trend trend = figures->trend;

	sentence_add(sentence, "still growing: ");
	memory_describe_change(sentence, trend.change);
	if (trend.change.gauge != GAUGE_RSS && trend.majors < TREND_LEAST_MAJORS)
		sentence_add(sentence, ". Too few %s collections ran to tell a leak from garbage",
			     memory_revealing_kind(figures));
}

static void add_trend(char **sentence, const struct figures *figures)
{
	struct memory_trend trend = figures->trend;

	switch (trend.kind) {
	case TREND_UNKNOWN:
	case TREND_STEADY:
		sentence_add(sentence, "not growing");
		break;
	case TREND_LEVELLED_OFF:
		sentence_add(sentence, "it grew at first, and has levelled off");
		break;
	case TREND_WARMING_UP:
		sentence_add(sentence, "still warming up: ");
		memory_describe_change(sentence, trend.change);
		sentence_add(sentence, trend.change.gauge == GAUGE_HEAP
					       ? ", but live objects did not"
					       : ", but ever more slowly");
		break;
	case TREND_GROWING:
		add_unexplained(sentence, figures);
		break;
	case TREND_FRAGMENTATION:
		sentence_add(sentence, "fragmentation: ");
		memory_describe_change(sentence, trend.change);
		break;
	case TREND_LEAK:
		sentence_add(sentence, "a leak, or a cache that is still filling: ");
		memory_describe_change(sentence, trend.change);
		break;
	}
}

static int64_t rss_growth(const struct figures *figures)
{
	return memory_last(&figures->memory, GAUGE_RSS) - memory_first(&figures->memory, GAUGE_RSS);
}

static const struct figures *most_worrying(const struct summary *summary)
{
	const struct figures *worst = summary_process(summary, 0);
	enum trend_kind worst_kind = TREND_UNKNOWN;

	for (size_t i = 0; i < summary_process_count(summary); i++) {
		const struct figures *figures = summary_process(summary, i);
		enum trend_kind kind = figures->trend.kind;

		if (kind > worst_kind ||
		    (kind == worst_kind && rss_growth(figures) > rss_growth(worst))) {
			worst = figures;
			worst_kind = kind;
		}
	}
	return worst;
}

static void add_sizes(struct section *section, const struct memory_history *memory,
		      const char *whose)
{
	int64_t last = memory_last(memory, GAUGE_RSS), highest = memory_highest_rss(memory);
	CLEANUP_FREE char *text =
		must_format("RSS from %s to %s", label_bytes(memory_first(memory, GAUGE_RSS)).text,
			    label_bytes(last).text);

	if (highest > last + last / 100)
		sentence_add(&text, " (peak %s)", label_bytes(highest).text);
	if (measured(memory_last(memory, GAUGE_PSS)))
		sentence_add(&text, ", PSS %s", label_bytes(memory_last(memory, GAUGE_PSS)).text);
	/* A single reading shows only the state at start-up. */
	if (memory->gauges[GAUGE_MALLOC_USED].readings > 1)
		sentence_add(&text, "; malloc %s in use, %s free",
			     label_bytes(memory_last(memory, GAUGE_MALLOC_USED)).text,
			     label_bytes(memory_last(memory, GAUGE_MALLOC_FREE)).text);
	section_item(section, "Memory%s: %s.", whose, text);
}

static void build(struct section *section, const struct report_view *view)
{
	bool several = report_view_has_several(view);
	const struct figures *figures = several ? most_worrying(view->summary) : view->figures;
	struct label whose = { "" };
	CLEANUP_FREE char *verdict = NULL;

	if (several && measured(figures->process.pid))
		whose = label_format(" of pid %" PRId64 ", which grows most", figures->process.pid);
	else if (several)
		whose = label_format(" of the run that grows most");
	if (measured(memory_last(&figures->memory, GAUGE_RSS))) {
		add_sizes(section, &figures->memory, whose.text);
		whose = label_format(several ? " of that process" : "");
	}
	if (figures->trend.kind == TREND_UNKNOWN)
		return;
	add_trend(&verdict, figures);
	section_item(section, "Memory trend%s: %s.", whose.text, verdict);
}

static void put_ends(json_t *object, const char *name, const char *unit,
		     const struct memory_history *memory, enum gauge gauge)
{
	json_put(object, label_format("%s_first%s", name, unit).text,
		 json_count(memory_first(memory, gauge)));
	json_put(object, label_format("%s_last%s", name, unit).text,
		 json_count(memory_last(memory, gauge)));
}

/* Readings of different processes are from different moments, so a total has none. */
static json_t *json(const struct report_view *view)
{
	const struct memory_history *memory = &view->figures->memory;
	json_t *object = json_object();

	put_ends(object, "rss", "_bytes", memory, GAUGE_RSS);
	json_put(object, "rss_max_bytes", json_count(memory_highest_rss(memory)));
	put_ends(object, "pss", "_bytes", memory, GAUGE_PSS);
	put_ends(object, "malloc_used", "_bytes", memory, GAUGE_MALLOC_USED);
	put_ends(object, "malloc_free", "_bytes", memory, GAUGE_MALLOC_FREE);
	put_ends(object, "heap", "_bytes", memory, GAUGE_HEAP);
	put_ends(object, "live_objects", "", memory, GAUGE_LIVE_OBJECTS);
	json_put(object, "trend", json_text(trend_name(view->figures->trend.kind)));
	return object;
}

const struct section_builder memory_section = { .build = build, .json = json };
