/* The same cause can be governed by another setting in each version of a runtime. */
#include <stdlib.h>

#include "base/text.h"
#include "output/report/report.h"
#include "runtimes/runtime.h"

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

const char *report_explain_cause(const struct summary *summary, const struct figures *figures,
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
