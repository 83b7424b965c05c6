/* V8, as in Node.js, which we know only by its --trace-gc log. */
#include "runtimes/runtime.h"

const struct runtime v8_runtime = {
	.name = "v8",
	.display_name = "V8",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS,
};
