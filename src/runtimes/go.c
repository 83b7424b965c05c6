/* Go, which we know only by its gctrace log. */
#include "base/memory.h"
#include "runtimes/setting.h"

static const struct cause causes[] = {
	{ .name = "forced", .is_explicit = true },
};

/* From `go doc runtime`. Its log names a cause only for a forced collection. */
static const struct gc_setting settings[] = {
	{ "GOGC", SETTING_VARIABLE, SETTING_PERCENT, 100,
	  .purpose = "how much the heap may grow over the live data before a collection" },
	{ "GOMEMLIMIT", SETTING_VARIABLE, SETTING_BYTES, NAN,
	  .purpose = "a soft limit on memory, near which Go collects more often",
	  .default_words = "no limit", .since = "1.19" },
};

const struct runtime go_runtime = {
	.name = "go",
	.display_name = "Go",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES,
	.causes = causes,
	.cause_count = ARRAY_SIZE(causes),
	.settings = settings,
	.setting_count = ARRAY_SIZE(settings),
};
