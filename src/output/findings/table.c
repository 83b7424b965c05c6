#include "base/text.h"
#include "output/findings/rule.h"

extern const struct rule_set ghc_rules, go_rules, jvm_rules, ruby_rules, v8_rules;

const struct rule_set *rule_set_of(const struct process *process)
{
	static const struct rule_set *const sets[] = { &ghc_rules, &go_rules, &jvm_rules,
						       &ruby_rules, &v8_rules };
	static const struct rule_set none;

	/* They are JVMs too, but HotSpot's causes and flags are not theirs. */
	if (process->origin && (text_starts_with(process->origin, "OpenJ9") ||
				text_starts_with(process->origin, "GraalVM")))
		return &none;
	for (size_t i = 0; i < ARRAY_SIZE(sets); i++)
		if (text_equal(sets[i]->runtime, process->runtime))
			return sets[i];
	return &none;
}
