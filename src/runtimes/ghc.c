/* The runtime system of programs that GHC compiles. */
#include "base/memory.h"
#include "runtimes/setting.h"

/* From `+RTS -?` and rts/RtsFlags.c. GHC names no causes. The -q flags need -threaded. */
static const struct gc_setting settings[] = {
	{ "-A", SETTING_RTS_FLAG, SETTING_BYTES, MIB,
	  .purpose = "the allocation area of each capability", .least = 8 * KIB, .before = "9.2" },
	{ "-A", SETTING_RTS_FLAG, SETTING_BYTES, 4 * MIB,
	  .purpose = "the allocation area of each capability", .least = 8 * KIB, .since = "9.2" },
	{ "-n", SETTING_RTS_FLAG, SETTING_BYTES, 0,
	  .purpose = "the chunks in which capabilities share the allocation area",
	  .default_words = "no chunks, or 4 MiB once -A is 16 MiB or more", .least = 8 * KIB },
	{ "-H", SETTING_RTS_FLAG, SETTING_BYTES, 0,
	  .purpose = "a heap size whose unused part enlarges the allocation area",
	  .default_words = "none", .least = 4 * KIB },
	{ "-M", SETTING_RTS_FLAG, SETTING_BYTES, 0, .purpose = "the largest heap",
	  .default_words = "no limit", .least = 4 * KIB },
	{ "-O", SETTING_RTS_FLAG, SETTING_BYTES, MIB,
	  .purpose = "the size below which the old generation is not collected", .least = 4 * KIB },
	{ "-F", SETTING_RTS_FLAG, SETTING_FACTOR, 2,
	  .purpose = "how much the old generation may multiply between majors" },
	{ "-G", SETTING_RTS_FLAG, SETTING_COUNT, 2, .purpose = "the number of generations",
	  .least = 1 },
	{ "-I", SETTING_RTS_FLAG, SETTING_SECONDS, 0.3,
	  .purpose = "the idle time before a major, with -threaded; 0 for never" },
	{ "-c", SETTING_RTS_FLAG, SETTING_SWITCH, 0,
	  .purpose =
		  "compacts the old generation in place, which is slower but needs less memory" },
	{ "-qg", SETTING_RTS_FLAG, SETTING_COUNT, 0,
	  .purpose = "the first generation that is collected in parallel; 2 for none" },
	{ "-qn", SETTING_RTS_FLAG, SETTING_COUNT, NAN,
	  .purpose = "the threads of a parallel collection",
	  .default_words = "one for each capability, up to the cores", .least = 1 },
	{ "--nonmoving-gc", SETTING_RTS_FLAG, SETTING_SWITCH, 0,
	  .purpose =
		  "collects the old generation without moving it, and concurrently with -threaded",
	  .since = "8.10" },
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
