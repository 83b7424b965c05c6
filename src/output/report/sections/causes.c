/* Why collections ran, and the setting that governs each cause. */
#include "base/json.h"
#include "base/text.h"
#include "output/report/sections.h"
#include "runtimes/runtime.h"

#define SHOWN_CAUSES 6

static bool has_cause(const struct figures *figures, const struct cause_figures *wanted)
{
	ARRAY_FOR_EACH(cause, figures->causes)
		if (cause->kind == wanted->kind && text_equal(cause->cause, wanted->cause))
			return true;
	return false;
}

/* "SETTING (3.1.2); OTHER_SETTING (3.4.8)". */
static char *settings_by_version(const struct summary *summary, const struct cause_figures *cause)
{
	CLEANUP(strings_clear) struct strings told = { 0 };
	char *text = NULL;

	for (size_t i = 0; i < summary_process_count(summary); i++) {
		const struct figures *figures = summary_process(summary, i);
		const char *setting = cause_explain(&figures->process, cause->cause).setting;

		if (!setting || !has_cause(figures, cause))
			continue;
		CLEANUP_FREE char *entry =
			must_format("%s (%s)", setting, figures->process.version ?: LABEL_UNKNOWN);
		if (strings_find(&told, entry) < told.count)
			continue;
		strings_add(&told, entry);
		sentence_add(&text, "%s%s", text ? "; " : "", entry);
	}
	return text;
}

/*
 * Returns the cause in plain words. *setting is what governs it, or NULL; the caller frees it. That
 * can differ between the versions of a runtime, so a total may name several.
 */
static const char *explain_cause(const struct summary *summary, const struct figures *figures,
				 const struct cause_figures *cause, char **setting)
{
	struct cause_advice common = cause_explain(&figures->process, cause->cause);
	size_t count = figures == summary_total(summary) ? summary_process_count(summary) : 0;
	bool first = true, differs = false;

	for (size_t i = 0; i < count; i++) {
		const struct figures *part = summary_process(summary, i);

		if (!has_cause(part, cause))
			continue;
		struct cause_advice advice = cause_explain(&part->process, cause->cause);
		if (first)
			common = advice;
		first = false;
		differs |= !text_equal(advice.setting, common.setting);
		if (!text_equal(advice.words, common.words))
			common.words = cause->cause;
	}
	*setting = differs ? settings_by_version(summary, cause) : must_strdup(common.setting);
	return common.words;
}

static bool knows_causes(const struct figures *total)
{
	ARRAY_FOR_EACH(cause, total->causes)
		if (cause->cause)
			return true;
	return false;
}

static void build(struct section *section, const struct report_view *view)
{
	const struct figures *figures = view->figures;

	if (!knows_causes(figures))
		return;

	struct table table = table_with("llrrl", "Cause|kind|count|paused ms|governed by");
	struct cause_figures rest = { .paused_ns = UNMEASURED };

	table.uncut = true;
	ARRAY_FOR_EACH(cause, figures->causes) {
		CLEANUP_FREE char *setting = NULL;

		if (!view->details && cause >= figures->causes.items + SHOWN_CAUSES) {
			rest.collections += cause->collections;
			measure_add(&rest.paused_ns, cause->paused_ns);
			continue;
		}
		table_text(&table, explain_cause(view->summary, figures, cause, &setting));
		table_text(&table, gc_kind_name(cause->kind));
		table_label(&table, label_count(cause->collections));
		table_label(&table, label_ms(cause->paused_ns));
		table_text(&table, setting);
	}
	if (rest.collections) {
		table_cell(&table, "%zu more", figures->causes.count - SHOWN_CAUSES);
		table_text(&table, NULL);
		table_label(&table, label_count(rest.collections));
		table_label(&table, label_ms(rest.paused_ns));
		table_text(&table, NULL);
	}
	section_table(section, &table);
}

static json_t *json(const struct report_view *view)
{
	const struct figures *figures = view->figures;
	json_t *array = json_array();

	ARRAY_FOR_EACH(cause, figures->causes) {
		CLEANUP_FREE char *setting = NULL;
		const char *words = explain_cause(view->summary, figures, cause, &setting);
		json_t *object = json_object();

		json_put(object, "cause", json_text(cause->cause));
		json_put(object, "description", json_text(words));
		json_put(object, "setting", json_text(setting));
		json_put(object, "kind", json_text(gc_kind_name(cause->kind)));
		json_put(object, "count", json_count(cause->collections));
		json_put(object, "total_ms", json_ms(cause->paused_ns));
		json_array_append_new(array, object);
	}
	return array;
}

const struct section_builder causes_section = { .build = build, .json = json };
