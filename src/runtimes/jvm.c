/* HotSpot, whatever language runs on it. */
#include "base/memory.h"
#include "runtimes/setting.h"

/* Any other cause, such as "G1 Evacuation Pause", needs no entry. */
static const struct cause causes[] = {
	{ .name = "Metadata GC Threshold", .blame = BLAME_TRIGGER },
	{ .name = "Metadata GC Clear Soft References", .blame = BLAME_TRIGGER },
	{ .name = "CodeCache GC Threshold", .blame = BLAME_TRIGGER },
	{ .name = "System.gc()", .is_explicit = true },
	{ .name = "Diagnostic Command", .is_explicit = true },
	{ .name = "Heap Dump Initiated GC", .is_explicit = true },
	{ .name = "Heap Inspection Initiated GC", .is_explicit = true },
	{ .name = "JvmtiEnv ForceGarbageCollection", .is_explicit = true },
};

/* From the manual of `java`, -XX:+PrintFlagsFinal and -XX:+PrintFlagsRanges. */
static const struct gc_setting settings[] = {
	{ "MaxHeapSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN, .least = 2 * MIB },
	{ "MaxRAMPercentage", SETTING_JVM_FLAG, SETTING_PERCENT, .default_value = 25, .most = 100,
	  .since = "10" },
	{ "InitialHeapSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN, .least = MIB },
	{ "NewSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN },
	{ "MaxNewSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN },
	{ "NewRatio", SETTING_JVM_FLAG, SETTING_COUNT, .default_value = 2 },
	{ "SurvivorRatio", SETTING_JVM_FLAG, SETTING_COUNT, .default_value = 8, .least = 1 },
	{ "MaxTenuringThreshold", SETTING_JVM_FLAG, SETTING_COUNT, .default_value = 15,
	  .most = 16 },
	/* At most one collector may be turned on. A build of the JDK may leave some out. */
	{ "UseSerialGC", SETTING_JVM_FLAG, SETTING_SWITCH, .default_value = NAN },
	{ "UseParallelGC", SETTING_JVM_FLAG, SETTING_SWITCH, .default_value = 0, .since = "9" },
	{ "UseG1GC", SETTING_JVM_FLAG, SETTING_SWITCH, .default_value = NAN },
	{ "UseZGC", SETTING_JVM_FLAG, SETTING_SWITCH, .default_value = 0, .since = "15" },
	{ "UseShenandoahGC", SETTING_JVM_FLAG, SETTING_SWITCH, .default_value = 0, .since = "15" },
	{ "MaxGCPauseMillis", SETTING_JVM_FLAG, SETTING_MILLISECONDS, .default_value = 200,
	  .least = 1 },
	{ "G1HeapRegionSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN,
	  .most = 32 * MIB, .before = "18" },
	{ "G1HeapRegionSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN,
	  .most = 512 * MIB, .since = "18" },
	{ "G1ReservePercent", SETTING_JVM_FLAG, SETTING_PERCENT, .default_value = 10, .most = 50 },
	{ "InitiatingHeapOccupancyPercent", SETTING_JVM_FLAG, SETTING_PERCENT, .default_value = 45,
	  .most = 100, .before = "27" },
	{ "G1IHOP", SETTING_JVM_FLAG, SETTING_PERCENT, .default_value = 45, .most = 100,
	  .since = "27" },
	{ "MetaspaceSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN },
	{ "MaxMetaspaceSize", SETTING_JVM_FLAG, SETTING_BYTES, .default_value = NAN },
	{ "DisableExplicitGC", SETTING_JVM_FLAG, SETTING_SWITCH, .default_value = 0 },
	{ "ExplicitGCInvokesConcurrent", SETTING_JVM_FLAG, SETTING_SWITCH, .default_value = 0 },
	{ "ParallelGCThreads", SETTING_JVM_FLAG, SETTING_COUNT, .default_value = NAN, .least = 1 },
	{ "ConcGCThreads", SETTING_JVM_FLAG, SETTING_COUNT, .default_value = NAN, .least = 1 },
};

extern const struct tuning_method jvm_tuning;

const struct runtime jvm_runtime = {
	.name = "jvm",
	.display_name = "The JVM",
	.capabilities = SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS,
	.cpu_resolution_ns = 10 * NS_PER_MS,
	.safepoint_log_options = "-Xlog:gc*,safepoint (JDK 8: -XX:+PrintGCApplicationStoppedTime)",
	.without_safepoint_log = { "OpenJ9", "GraalVM native" },
	.is_pinned = false, /* A JVM that sees one core picks another collector. */
	.causes = causes,
	.cause_count = ARRAY_SIZE(causes),
	.usual_blame = BLAME_BYTES,
	.partial_major_pause = "Mixed",
	.settings = settings,
	.setting_count = ARRAY_SIZE(settings),
	.tuning = &jvm_tuning,
};
