/* V8, as in Node.js, which we know only by its --trace-gc log. */
#include "base/memory.h"
#include "runtimes/setting.h"

static const struct cause causes[] = {
	{ .name = "allocation failure" },
};

/* From `node --v8-options`. */
static const struct gc_setting settings[] = {
	{ "--max-old-space-size", SETTING_OPTION, SETTING_MEBIBYTES, NAN,
	  .purpose = "the largest old generation, beyond which the program dies",
	  .default_words = "chosen by the machine's memory and the version", .least = 1,
	  .causes = { "allocation failure" } },
	{ "--max-semi-space-size", SETTING_OPTION, SETTING_MEBIBYTES, NAN,
	  .purpose = "the largest semi-space, which is a third of the young generation",
	  .default_words = "chosen by the machine's memory and the version", .least = 1,
	  .causes = { "allocation failure" } },
	{ "--min-semi-space-size", SETTING_OPTION, SETTING_MEBIBYTES, NAN,
	  .purpose = "the smallest semi-space",
	  .default_words = "chosen by the machine's memory and the version", .least = 1,
	  .causes = { "allocation failure" } },
};

const struct runtime v8_runtime = {
	.name = "v8",
	.display_name = "V8",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS,
	.causes = causes,
	.cause_count = ARRAY_SIZE(causes),
	.settings = settings,
	.setting_count = ARRAY_SIZE(settings),
};
