/* The runtime system of programs that GHC compiles. */
#include "runtimes/runtime.h"

const struct runtime ghc_runtime = {
	.name = "ghc",
	.display_name = "GHC",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS | SEES_CPU,
};
