/* The runtime system of programs that GHC compiles. */
#include "base/memory.h"
#include "runtimes/setting.h"

/* From `+RTS -?` and rts/RtsFlags.c. GHC names no causes. The -q flags need -threaded. */
static const struct gc_setting settings[] = {
	/* The allocation area of each capability. */
	{ "-A", SETTING_RTS_FLAG, SETTING_BYTES, .default_value = MIB, .least = 8 * KIB,
	  .before = "9.2" },
	{ "-A", SETTING_RTS_FLAG, SETTING_BYTES, .default_value = 4 * MIB, .least = 8 * KIB,
	  .since = "9.2" },
	/* The chunks in which capabilities share the allocation area. */
	{ "-n", SETTING_RTS_FLAG, SETTING_BYTES, .default_value = 0, .least = 8 * KIB },
	/* A suggested heap size, whose unused part enlarges the allocation area. */
	{ "-H", SETTING_RTS_FLAG, SETTING_BYTES, .default_value = 0, .least = 4 * KIB },
	/* The largest heap. */
	{ "-M", SETTING_RTS_FLAG, SETTING_BYTES, .default_value = 0, .least = 4 * KIB },
	/* The size below which the old generation is not collected. */
	{ "-O", SETTING_RTS_FLAG, SETTING_BYTES, .default_value = MIB, .least = 4 * KIB },
	/* The factor by which the old generation may grow between major collections. */
	{ "-F", SETTING_RTS_FLAG, SETTING_FACTOR, .default_value = 2 },
	/* The number of generations. */
	{ "-G", SETTING_RTS_FLAG, SETTING_COUNT, .default_value = 2, .least = 1 },
	/* The idle time before a major collection; 0 for never. */
	{ "-I", SETTING_RTS_FLAG, SETTING_SECONDS, .default_value = 0.3 },
	/* Compacts the old generation in place. */
	{ "-c", SETTING_RTS_FLAG, SETTING_SWITCH, .default_value = 0 },
	/* The first generation that is collected in parallel; 2 for none. */
	{ "-qg", SETTING_RTS_FLAG, SETTING_COUNT, .default_value = 0 },
	/* The threads of a parallel collection. */
	{ "-qn", SETTING_RTS_FLAG, SETTING_COUNT, .default_value = NAN, .least = 1 },
	{ "--nonmoving-gc", SETTING_RTS_FLAG, SETTING_SWITCH, .default_value = 0, .since = "8.10" },
};

extern const struct tuning_method ghc_tuning;

const struct runtime ghc_runtime = {
	.name = "ghc",
	.display_name = "GHC",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS | SEES_CPU,
	.settings = settings,
	.setting_count = ARRAY_SIZE(settings),
	.tuning = &ghc_tuning,
};
