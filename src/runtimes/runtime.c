#include "runtimes/runtime.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

const struct runtime *runtime_named(const char *name)
{
	static const struct runtime unknown = { .display_name = "The runtime" };

	/* A report asks this for every collection, and the first letter rules out most. */
	for (const struct runtime *const *runtime = runtimes; name && *runtime; runtime++)
		if (*(*runtime)->name == *name && text_equal((*runtime)->name, name))
			return *runtime;
	return &unknown;
}

const struct runtime *runtime_of(const struct process *process)
{
	return runtime_named(process->runtime);
}

bool process_is_slowed_by_hooks(const struct process *process)
{
	const char *fixed_in = runtime_of(process)->hooks_slow_before;

	return fixed_in && text_equal(process->origin, "agent") && process->version &&
	       strverscmp(process->version, fixed_in) < 0;
}

int64_t process_cpu_resolution_ns(const struct process *process)
{
	return runtime_of(process)->cpu_resolution_ns ?: UNMEASURED;
}

const char *runtime_main_cause(const struct runtime *runtime, const struct collection *collection)
{
	return runtime->main_cause ? runtime->main_cause(collection) : collection->cause;
}

const struct cause *runtime_find_cause(const struct runtime *runtime, const char *name)
{
	for (size_t i = 0; i < runtime->cause_count; i++)
		if (text_equal(runtime->causes[i].name, name))
			return &runtime->causes[i];
	return NULL;
}

static const char *hint_for(const struct cause *cause, const char *version)
{
	for (size_t i = 0; version && i < ARRAY_SIZE(cause->hints); i++)
		if (cause->hints[i].since && strverscmp(version, cause->hints[i].since) >= 0)
			return cause->hints[i].text;
	return NULL;
}

struct cause_advice cause_explain(const struct process *process, const char *cause)
{
	const struct cause *known = runtime_find_cause(runtime_of(process), cause);

	for (size_t i = 0; !known && !process->runtime && runtimes[i]; i++)
		known = runtime_find_cause(runtimes[i], cause);
	if (!known)
		return (struct cause_advice){ cause ?: "unknown", NULL };
	return (struct cause_advice){ known->words ?: cause, hint_for(known, process->version) };
}

enum blame runtime_blame(const struct runtime *runtime, const struct collection *collection)
{
	const struct cause *trigger = runtime_find_cause(runtime, collection->cause);
	const struct cause *major = runtime_find_cause(runtime, collection->major_cause);

	if (trigger && trigger->is_explicit)
		return BLAME_TRIGGER;
	if (trigger && trigger->blame)
		return trigger->blame;
	return major && major->blame ? major->blame : runtime->usual_blame;
}
