/*
 * What rules have to work with. A rule is a function that looks at one process, and adds a finding
 * if it has one. A runtime's rules are in the file of its name, and findings.c runs them.
 */
#pragma once

#include "output/findings/findings.h"
#include "output/format/section.h"

/*
 * Shares of a process's time. A cost under the first gives no finding; from the second it is HIGH.
 */
#define NOTABLE_SHARE 0.02
#define COSTLY_SHARE 0.10

/* Growing live data slows every collection and ends in a crash, so a leak is listed first. */
#define LEAK_RANK 3

#define MEBIBYTE (INT64_C(1) << 20)

struct rule_context {
	const struct summary *summary;
	const struct figures *figures;
	struct findings found;
};

struct rule_set {
	const char *runtime;
	void (*const *rules)(struct rule_context *context); /* Ends in NULL. */
	void (*rule_for_total)(
		struct rule_context *context); /* For all processes at once; or NULL. */
	/* These write the runtime's own advice for the shared rules. Each may be NULL. */
	void (*advise_on_leak)(const struct rule_context *context, struct finding *finding);
	void (*advise_on_explicit)(const struct rule_context *context, struct finding *finding,
				   const char *cause);
	void (*advise_on_allocation)(const struct rule_context *context, struct finding *finding);
};

/* Never NULL: a runtime that we do not know has an empty set. */
const struct rule_set *rule_set_of(const struct process *process);

/* The rules for every runtime. Those of the second list run only if no other found a cost. */
extern void (*const shared_rules[])(struct rule_context *context);
extern void (*const fallback_rules[])(struct rule_context *context);

/* The share of the process's time that `ns` is; NAN if unknown. */
double rule_share(const struct rule_context *context, int64_t ns);

bool rule_has_found(const struct rule_context *context, enum finding_role role);

/* Whether that much time is worth a finding. */
bool rule_is_notable(const struct rule_context *context, int64_t ns);

/*
 * Adds a finding whose severity follows from the cost, which may be UNMEASURED. The pointer is
 * valid until the next finding is added.
 */
PRINTF_LIKE(4)
struct finding *rule_add_finding(struct rule_context *context, const char *code, int64_t cost_ns,
				 const char *title, ...);

/* Collections with a cause that passes the test. `worst` is the costliest of those causes. */
struct cause_sum {
	int64_t collections, paused_ns;
	const char *worst;
};

struct cause_sum rule_sum_causes(const struct rule_context *context,
				 bool (*test)(const struct rule_context *context,
					      const struct cause_figures *cause));
bool cause_is_explicit(const struct rule_context *context, const struct cause_figures *cause);

/* Begins the evidence: "12 collections took 80 ms". */
void finding_count_collections(struct finding *finding, struct cause_sum sum,
			       const char *adjective);

/* Appends a space and the setting to the advice, and adds it to finding->settings. */
PRINTF_LIKE(2) void finding_suggest(struct finding *finding, const char *format, ...);

/*
 * Appends a sentence on the code that is responsible: the top line by that weight if the input has
 * samples, and otherwise how to record them.
 */
void finding_point_to_code(const struct rule_context *context, struct finding *finding,
			   enum weight_type weight);

/* The value of "NAME=VALUE" among the settings in force, or NULL. */
const char *figures_setting(const struct figures *figures, const char *name);

/* The size that follows the prefix, such as "-Xmx", in the settings in force; or UNMEASURED. */
int64_t figures_size_setting(const struct figures *figures, const char *prefix);

/* Converts to MiB, rounded up to a round number: a power of two, or 1.5 times one. */
int64_t round_mebibytes(int64_t bytes);
