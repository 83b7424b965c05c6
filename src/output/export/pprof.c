/*
 * A protobuf reader merges consecutive messages into one and joins their lists. So we write each
 * entry as a Profile message of its own as soon as it is known, and keep only the ids in memory.
 */
#include "output/export/pprof.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/dictionary.h"
#include "base/text.h"
#include "output/export/profile.pb-c.h"
#include "output/export/stacks.h"

/* A weight type gives a column for its weight, and may give one for its number of samples. */
#define MOST_COLUMNS (2 * WEIGHT_TYPE_COUNT)

struct column {
	enum weight_type type;
	bool of_samples;
};

struct pprof {
	ProtobufCBuffer buffer; /* First, so that its callback finds the rest. */
	gzFile file;
	bool failed;
	struct dictionary texts, functions, locations; /* Of ids. */
	struct column columns[MOST_COLUMNS];
	size_t column_count;
};

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *bytes)
{
	struct pprof *pprof = (struct pprof *)buffer;

	pprof->failed |= gzfwrite(bytes, 1, size, pprof->file) != size;
}

/* Packs a Profile that has only the given fields. */
#define PUT(pprof, ...) \
	pprof__profile__pack_to_buffer(&(Pprof__Profile){ MESSAGE(profile), __VA_ARGS__ }, \
				       &(pprof)->buffer)
#define MESSAGE(type) .base = PROTOBUF_C_MESSAGE_INIT(&pprof__##type##__descriptor)

/* Returns whether the key is new. */
static bool assign_id(struct dictionary *ids, const void *key, size_t key_size, uint64_t *id)
{
	const uint64_t *known = dictionary_find(ids, key, key_size);
	uint64_t *added = known ? NULL : dictionary_add(ids, key, key_size, sizeof(*added));

	if (added)
		*added = ids->values.count;
	*id = known ? *known : ids->values.count;
	return !known;
}

static int64_t text_index(struct pprof *pprof, const char *text)
{
	CLEANUP_FREE char *valid = text_valid(text);
	uint64_t id;

	if (assign_id(&pprof->texts, valid, strlen(valid) + 1, &id))
		PUT(pprof, .n_texts = 1, .texts = &valid);
	return (int64_t)id - 1;
}

static uint64_t function_id(struct pprof *pprof, const struct profile_node *node)
{
	Pprof__Function function = PPROF__FUNCTION__INIT, *entry = &function;
	const void *key[] = { node->method };

	if (assign_id(&pprof->functions, key, sizeof(key), &function.id)) {
		function.name_text = text_index(pprof, stacks_method_name(node));
		function.file_text = text_index(pprof, stacks_file_name(node) ?: "");
		PUT(pprof, .n_functions = 1, .functions = &entry);
	}
	return function.id;
}

static uint64_t location_id(struct pprof *pprof, const struct profile_node *node)
{
	Pprof__Line line = PPROF__LINE__INIT;
	Pprof__Location location = { MESSAGE(location), .line = &line }, *entry = &location;
	const void *key[] = { node->method, node->line };

	if (assign_id(&pprof->locations, key, sizeof(key), &location.id)) {
		line.function_id = function_id(pprof, node);
		line.number = node->line ? node->line->number : 0;
		PUT(pprof, .n_locations = 1, .locations = &entry);
	}
	return location.id;
}

static void put_quantity(struct pprof *pprof, struct column column, const char *name,
			 const char *unit)
{
	Pprof__Quantity quantity = PPROF__QUANTITY__INIT, *entry = &quantity;

	quantity.name_text = text_index(pprof, name);
	quantity.unit_text = text_index(pprof, unit);
	PUT(pprof, .n_quantities = 1, .quantities = &entry);
	pprof->columns[pprof->column_count++] = column;
}

static void put_sample(struct pprof *pprof, const struct profile_node *node)
{
	int64_t amounts[MOST_COLUMNS], any = 0;
	ARRAY(uint64_t) ids = { 0 };

	for (size_t i = 0; i < pprof->column_count; i++) {
		struct amount self = node->self[pprof->columns[i].type];

		any |= amounts[i] = pprof->columns[i].of_samples ? self.samples : self.weight;
	}
	if (!any)
		return;
	for (; node; node = stacks_caller(node))
		*ARRAY_PUSH(ids) = location_id(pprof, node);

	Pprof__Sample sample = { MESSAGE(sample), .n_location_ids = ids.count,
				 .location_ids = ids.items, .n_amounts = pprof->column_count,
				 .amounts = amounts };
	Pprof__Sample *entry = &sample;
	PUT(pprof, .n_samples = 1, .samples = &entry);
	free(ids.items);
}

static void put_profile(struct pprof *pprof, const struct profile_node *root)
{
	text_index(pprof, "");
	for (enum weight_type type = 0; type < WEIGHT_TYPE_COUNT; type++) {
		const struct weight_description *description = &weight_types[type];

		if (description->counts_samples && root->total[type].samples)
			put_quantity(pprof, (struct column){ type, true }, "samples", "count");
		if (!root->total[type].weight)
			continue;
		put_quantity(pprof, (struct column){ type, false }, description->name,
			     weight_unit_name(description->unit));
		if (type == WEIGHT_TYPE_CPU)
			PUT(pprof, .default_quantity_text = text_index(pprof, description->name));
	}
	for (const struct profile_node *node = root; node; node = stacks_next(node))
		put_sample(pprof, node);
}

struct error *pprof_write(FILE *out, const struct profile *profile)
{
	struct pprof pprof = { .buffer.append = append, .file = gzdopen(dup(fileno(out)), "w") };

	if (pprof.file) {
		put_profile(&pprof, profile_root(profile));
		dictionary_deinit(&pprof.texts);
		dictionary_deinit(&pprof.functions);
		dictionary_deinit(&pprof.locations);
		if (gzclose(pprof.file) == Z_OK && !pprof.failed)
			return NULL;
	}
	return error_from_errno("cannot write the profile");
}
