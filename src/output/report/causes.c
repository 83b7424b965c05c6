#include "output/report/causes.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "output/format/label.h"

/* The newest setting comes first. Each holds from its version until that of the one before it. */
static const struct ruby_cause {
	const char *cause, *words;
	struct {
		const char *since, *name;
	} settings[3];
} ruby_causes[] = {
	{ "newobj",
	  "out of free slots",
	  { { "4.1", "RUBY_GC_HEAP_INIT_BYTES" },
	    { "3.3", "RUBY_GC_HEAP_{0..4}_INIT_SLOTS" },
	    { "2.1", "RUBY_GC_HEAP_INIT_SLOTS" } } },
	{ "malloc", "malloc passed its limit", { { "2.1", "RUBY_GC_MALLOC_LIMIT, ..._MAX" } } },
	{ "method", "the program asked (GC.start)", {} },
	{ "capi", "C code asked (rb_gc)", {} },
	{ "nofile", "out of file descriptors", {} },
	{ "stress", "GC.stress is on", {} },
	{ "nofree",
	  "a minor GC freed too little",
	  { { "2.4", "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO" } } },
	{ "oldgen",
	  "old objects passed their limit",
	  { { "2.1", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" } } },
	{ "shady",
	  "too many unprotected objects",
	  { { "3.3", "RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO" },
	    { "2.1", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" } } },
	{ "oldmalloc",
	  "old malloc passed its limit",
	  { { "2.1", "RUBY_GC_OLDMALLOC_LIMIT, ..._MAX" } } },
};

static const char *setting_of(const struct ruby_cause *cause, const char *version)
{
	for (size_t i = 0; version && i < ARRAY_SIZE(cause->settings); i++)
		if (cause->settings[i].since && strverscmp(version, cause->settings[i].since) >= 0)
			return cause->settings[i].name;
	return NULL;
}

struct cause_advice cause_explain(const struct process *process, const char *cause)
{
	for (size_t i = 0; i < ARRAY_SIZE(ruby_causes); i++)
		if (text_equal(ruby_causes[i].cause, cause))
			return (struct cause_advice){
				ruby_causes[i].words, setting_of(&ruby_causes[i], process->version)
			};
	return (struct cause_advice){ cause ? cause : LABEL_UNKNOWN, NULL };
}
