#include "output/findings/rule.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "runtimes/runtime.h"

/* Every runtime collects a few times while it starts. Less than this tells nothing. */
#define LEAST_COST_NS (30 * NS_PER_MS)

double inquiry_share(const struct inquiry *inquiry, int64_t ns)
{
	int64_t elapsed_ns = inquiry->figures->least_elapsed_ns;

	return measured(ns) && elapsed_ns > 0 ? fmin(1, (double)ns / (double)elapsed_ns) : NAN;
}

bool inquiry_has(const struct inquiry *inquiry, enum finding_role role)
{
	ARRAY_FOR_EACH(finding, inquiry->found)
		if (finding->role == role)
			return true;
	return false;
}

bool inquiry_is_notable(const struct inquiry *inquiry, int64_t ns)
{
	return ns >= LEAST_COST_NS && inquiry_share(inquiry, ns) >= NOTABLE_SHARE;
}

struct finding *inquiry_add(struct inquiry *inquiry, const char *code, int64_t cost_ns,
			    const char *title, ...)
{
	struct finding *finding = ARRAY_PUSH(inquiry->found);
	double cost = inquiry_share(inquiry, cost_ns);
	va_list args;

	va_start(args, title);
	*finding = (struct finding){
		.code = code,
		.severity = cost >= COSTLY_SHARE ? SEVERITY_HIGH : SEVERITY_MEDIUM,
		.title = must_vformat(title, args),
		.cost = cost,
		.rank = isnan(cost) ? 0 : cost,
		.pid = inquiry->figures->process.pid,
		.process_count = 1,
	};
	va_end(args);
	return finding;
}

struct cause_sum inquiry_sum_causes(const struct inquiry *inquiry,
				    bool (*test)(const struct inquiry *inquiry,
						 const struct cause_figures *cause))
{
	struct cause_sum sum = { 0 };

	ARRAY_FOR_EACH(cause, inquiry->figures->causes) {
		if (!cause->cause || !test(inquiry, cause))
			continue;
		measure_add(&sum.collections, cause->collections);
		measure_add(&sum.paused_ns, cause->paused_ns);
		sum.worst = sum.worst ?: cause->cause;
	}
	return sum;
}

/* A log may add a detail, as in "Concurrent Mark Cycle (System.gc())". */
bool cause_is_explicit(const struct inquiry *inquiry, const struct cause_figures *cause)
{
	const struct runtime *runtime = runtime_of(&inquiry->figures->process);

	for (size_t i = 0; i < runtime->cause_count; i++)
		if (runtime->causes[i].is_explicit && strstr(cause->cause, runtime->causes[i].name))
			return true;
	return false;
}

void finding_tell_collections(struct finding *finding, struct cause_sum sum, const char *adjective)
{
	sentence_add(&finding->evidence, "%s %s%scollection%s took %s",
		     label_count(sum.collections).text, adjective, *adjective ? " " : "",
		     sum.collections == 1 ? "" : "s", label_duration(sum.paused_ns).text);
}

void finding_set(struct finding *finding, const char *format, ...)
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

int64_t round_mebibytes(int64_t bytes)
{
	int64_t mebibytes = measure_max(0, bytes) / MEBIBYTE + (bytes % MEBIBYTE > 0), step = 1;

	while (4 * step <= mebibytes)
		step *= 2;
	return (mebibytes + step - 1) / step * step;
}
