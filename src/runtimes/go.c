/* Go, which we know only by its gctrace log. */
#include "base/memory.h"
#include "runtimes/runtime.h"

static const struct cause causes[] = {
	{ .name = "forced", .is_explicit = true },
};

const struct runtime go_runtime = {
	.name = "go",
	.display_name = "Go",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES,
	.causes = causes,
	.cause_count = ARRAY_SIZE(causes),
};
