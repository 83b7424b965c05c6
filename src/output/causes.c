#include "output/causes.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "output/label.h"

static const struct {
	const char *cause, *words, *setting;
	const char *setting_before_3_3;
} ruby_causes[] = {
	{ "newobj", "out of free slots", "RUBY_GC_HEAP_{0..4}_INIT_SLOTS",
	  "RUBY_GC_HEAP_INIT_SLOTS" },
	{ "malloc", "malloc passed its limit", "RUBY_GC_MALLOC_LIMIT, ..._MAX", NULL },
	{ "method", "the program asked (GC.start)", NULL, NULL },
	{ "capi", "C code asked (rb_gc)", NULL, NULL },
	{ "stress", "GC.stress is on", NULL, NULL },
	{ "nofree", "a minor GC freed too little", "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO", NULL },
	{ "oldgen", "old objects passed their limit", "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR", NULL },
	{ "shady", "too many unprotected objects",
	  "RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO",
	  "RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" },
	{ "oldmalloc", "old malloc passed its limit", "RUBY_GC_OLDMALLOC_LIMIT, ..._MAX", NULL },
};

struct cause_advice cause_explain(const struct process *process, const char *cause)
{
	bool early = process->version && strverscmp(process->version, "3.3") < 0;

	for (size_t i = 0; i < ARRAY_SIZE(ruby_causes); i++) {
		if (!text_equal(ruby_causes[i].cause, cause))
			continue;
		bool renamed = early && ruby_causes[i].setting_before_3_3;
		return (struct cause_advice){ ruby_causes[i].words,
					      renamed ? ruby_causes[i].setting_before_3_3
						      : ruby_causes[i].setting };
	}
	return (struct cause_advice){ cause ? cause : LABEL_UNKNOWN, NULL };
}
