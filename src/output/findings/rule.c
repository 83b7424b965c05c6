#include "output/findings/rule.h"

#include <math.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"
#include "runtimes/runtime.h"

/* Every runtime collects a few times while it starts, so a smaller cost is not reported. */
#define LEAST_COST_NS (30 * NS_PER_MS)

double rule_share(const struct rule_context *context, int64_t ns)
{
	int64_t elapsed_ns = context->figures->least_elapsed_ns;

	return measured(ns) && elapsed_ns > 0 ? fmin(1, (double)ns / (double)elapsed_ns) : NAN;
}

bool rule_has_found(const struct rule_context *context, enum finding_role role)
{
	ARRAY_FOR_EACH(finding, context->found)
		if (finding->role == role)
			return true;
	return false;
}

bool rule_is_notable(const struct rule_context *context, int64_t ns)
{
	return ns >= LEAST_COST_NS && rule_share(context, ns) >= NOTABLE_SHARE;
}

struct finding *rule_add_finding(struct rule_context *context, const char *code, int64_t cost_ns,
				 const char *title, ...)
{
	struct finding *finding = ARRAY_PUSH(context->found);
	double cost = rule_share(context, cost_ns);
	va_list args;

	va_start(args, title);
	*finding = (struct finding){
		.code = code,
		.severity = cost >= COSTLY_SHARE ? SEVERITY_HIGH : SEVERITY_MEDIUM,
		.title = must_vformat(title, args),
		.cost = cost,
		.rank = isnan(cost) ? 0 : cost,
		.pid = context->figures->process.pid,
		.process_count = 1,
	};
	va_end(args);
	return finding;
}

struct cause_sum rule_sum_causes(const struct rule_context *context,
				 bool (*test)(const struct rule_context *context,
					      const struct cause_figures *cause))
{
	struct cause_sum sum = { 0 };

	ARRAY_FOR_EACH(cause, context->figures->causes) {
		if (!cause->cause || !test(context, cause))
			continue;
		measure_add(&sum.collections, cause->collections);
		measure_add(&sum.paused_ns, cause->paused_ns);
		sum.worst = sum.worst ?: cause->cause;
	}
	return sum;
}

/* A log may add a detail, as in "Concurrent Mark Cycle (System.gc())". */
bool cause_is_explicit(const struct rule_context *context, const struct cause_figures *cause)
{
	const struct runtime *runtime = runtime_of(&context->figures->process);

	for (size_t i = 0; i < runtime->cause_count; i++)
		if (runtime->causes[i].is_explicit && strstr(cause->cause, runtime->causes[i].name))
			return true;
	return false;
}

void finding_count_collections(struct finding *finding, struct cause_sum sum, const char *adjective)
{
	sentence_add(&finding->evidence, "%s %s%scollection%s took %s",
		     label_count(sum.collections).text, adjective, *adjective ? " " : "",
		     sum.collections == 1 ? "" : "s", label_duration(sum.paused_ns).text);
}

void finding_suggest(struct finding *finding, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strings_take(&finding->settings, must_vformat(format, args));
	va_end(args);
	sentence_add(&finding->advice, " %s", finding->settings.items[finding->settings.count - 1]);
}

const char *figures_setting(const struct figures *figures, const char *name)
{
	ARRAY_FOR_EACH(setting, figures->settings)
		if (text_starts_with(*setting, name) && (*setting)[strlen(name)] == '=')
			return *setting + strlen(name) + 1;
	return NULL;
}

int64_t figures_size_setting(const struct figures *figures, const char *prefix)
{
	int64_t bytes = UNMEASURED, given;

	ARRAY_FOR_EACH(setting, figures->settings)
		if (text_starts_with(*setting, prefix) &&
		    quantity_size(*setting + strlen(prefix), &given))
			bytes = given;
	return bytes;
}

int64_t round_mebibytes(int64_t bytes)
{
	int64_t mebibytes = measure_max(0, bytes) / MEBIBYTE + (bytes % MEBIBYTE > 0), step = 1;

	while (4 * step <= mebibytes)
		step *= 2;
	return (mebibytes + step - 1) / step * step;
}
