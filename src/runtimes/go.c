/* Go, which we know only by its gctrace log. */
#include "runtimes/runtime.h"

const struct runtime go_runtime = {
	.name = "go",
	.display_name = "Go",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES,
};
