/* The part of a finding's advice that leads to the responsible code. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/findings/rule.h"

static const char *const superlatives[WEIGHT_TYPE_COUNT] = {
	[WEIGHT_TYPE_GC] = "causes the most GC time",
	[WEIGHT_TYPE_OBJECTS] = "allocates the most objects",
	[WEIGHT_TYPE_BYTES] = "allocates the most bytes",
	[WEIGHT_TYPE_RETAINED] = "allocated the most memory that is still live",
};

static void name_top_line(const struct rule_context *context, struct finding *finding,
			  enum weight_type weight)
{
	const struct profile *profile = summary_profile(context->summary);
	struct profile_order order = { .weight = weight };
	struct ranking lines = profile_rank(profile, PROFILE_LINES, order);
	const struct profile_line *top = lines.count ? lines.items[0] : NULL;
	int64_t amount = top ? charge_amount(&top->charge, order) : 0;

	if (amount)
		sentence_add(
			&finding->advice, "%s:%" PRId64 " %s (%s%s). ",
			file_with_folder(top->file->name), top->number, superlatives[weight],
			label_percent((double)amount / (double)profile_total(profile, weight)).text,
			summary_process_count(context->summary) > 1 ? " over all processes" : "");
	bool has_app = profile_app(profile, weight);
	if (amount && !has_app && !top->file->text)
		sentence_add(&finding->advice,
			     "`pausewatch annotate --by %s --app FOLDER` shows your own lines.",
			     weight_types[weight].name);
	else
		sentence_add(&finding->advice, "`pausewatch annotate --by %s%s` shows the source.",
			     weight_types[weight].name, has_app ? " --app FOLDER" : "");
	free((void *)lines.items);
}

void finding_point_to_code(const struct rule_context *context, struct finding *finding,
			   enum weight_type weight)
{
	const struct profile *profile = summary_profile(context->summary);
	bool has_allocations = profile_total(profile, WEIGHT_TYPE_OBJECTS) ||
			       profile_total(profile, WEIGHT_TYPE_BYTES);

	if (profile_total(profile, weight))
		name_top_line(context, finding, weight);
	else if (!has_allocations)
		sentence_add(&finding->advice,
			     "`pausewatch record --allocations`, then `annotate --by %s`, shows "
			     "which lines are responsible.",
			     weight_types[weight].name);
	else if (weight == WEIGHT_TYPE_RETAINED)
		sentence_add(&finding->advice, "To see which lines allocated it, record until a "
					       "major collection has run.");
	else
		sentence_add(&finding->advice,
			     "The responsible lines are unknown, since there are no samples for "
			     "`--by %s`.",
			     weight_types[weight].name);
}
