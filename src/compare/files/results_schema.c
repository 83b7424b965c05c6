#include "compare/files/results_schema.h"

#include <inttypes.h>
#include <string.h>

#include "wire/hash.h"

const char *const results_field_names[FIELD_COUNT] = {
	[FIELD_TIME_MS] = "time_ms",
	[FIELD_TIME_CPU_MS] = "time_cpu_ms",
	[FIELD_PAUSE_MS] = "pause_ms",
	[FIELD_PAUSE_CPU_MS] = "pause_cpu_ms",
	[FIELD_MARK_MS] = "mark_ms",
	[FIELD_MARK_CPU_MS] = "mark_cpu_ms",
	[FIELD_SWEEP_MS] = "sweep_ms",
	[FIELD_SWEEP_CPU_MS] = "sweep_cpu_ms",
	[FIELD_MARKED_OBJECTS] = "marked_objects",
	[FIELD_PROMOTED_OBJECTS] = "promoted_objects",
	[FIELD_REMEMBERED_OBJECTS] = "remembered_objects",
	[FIELD_OBJECT_MARK_NS] = "mark_ns_per_object",
	[FIELD_OBJECT_MARK_CPU_NS] = "mark_cpu_ns_per_object",
	[FIELD_WITHOUT_GC_MS] = "time_without_gc_ms",
	[FIELD_WITHOUT_GC_CPU_MS] = "time_without_gc_cpu_ms",
	[FIELD_LONGEST_PAUSE_MS] = "longest_pause_ms",
	[FIELD_LONGEST_PAUSE_CPU_MS] = "longest_pause_cpu_ms",
	[FIELD_COLLECTIONS] = "collections",
	[FIELD_MINORS] = "minors",
	[FIELD_MAJORS] = "majors",
	[FIELD_OBJECTS] = "allocations",
	[FIELD_RSS_BYTES] = "rss_bytes",
	[FIELD_ALLOCATED_BYTES] = "allocated_bytes",
	[FIELD_COPIED_BYTES] = "copied_bytes",
	[FIELD_MAX_RESIDENCY_BYTES] = "max_residency_bytes",
};

static uint64_t hash_text(const char *text)
{
	return hash_bytes(HASH_SEED, text, strlen(text));
}

/* Jansson refuses JSON that is nested deeply, which bounds the recursion. */
static uint64_t hash_value(json_t *value) // NOLINT(misc-no-recursion)
{
	uint64_t hash =
		hash_word(HASH_SEED, json_is_number(value) ? JSON_REAL : json_typeof(value));
	char digits[32];
	const char *key;
	size_t index;
	json_t *part;

	if (json_is_number(value)) {
		snprintf(digits, sizeof(digits), "%.15g", json_number_value(value));
		return hash_word(hash, hash_text(digits));
	}
	if (json_is_string(value))
		return hash_word(hash, hash_text(json_string_value(value)));
	json_array_foreach(value, index, part)
		hash = hash_word(hash, hash_value(part));
	json_object_foreach(value, key, part)
		if (strcmp(key, "checksum") != 0)
			hash += hash_word(hash_text(key), hash_value(part));
	return hash;
}

char *results_checksum(json_t *root)
{
	return must_format("%016" PRIx64, hash_value(root));
}
