#include "model/heap_graph.h"

#include <stdlib.h>

uint32_t text_table_number(struct text_table *table, const char *text)
{
	uint32_t *number = dictionary_find(&table->numbers, text, strlen(text));

	if (!number) {
		number = dictionary_add(&table->numbers, text, strlen(text), sizeof(*number));
		*number = (uint32_t)table->texts.count;
		strings_add(&table->texts, text);
	}
	return *number;
}

void text_table_deinit(struct text_table *table)
{
	dictionary_deinit(&table->numbers);
	strings_clear(&table->texts);
}

void heap_graph_deinit(struct heap_graph *graph)
{
	free(graph->objects.items);
	free(graph->references.items);
	free(graph->names.items);
	free(graph->stack_owners.items);
	text_table_deinit(&graph->texts);
	strings_clear(&graph->notes);
}

void heap_bands_add(struct heap_bands *bands, const char *name, int64_t bytes)
{
	if (bytes <= 0)
		return;

	uint32_t number = text_table_number(&bands->names, name);
	struct heap_band *band = ARRAY_AT(bands->bands, number);
	if (!band->open_bytes)
		*ARRAY_PUSH(bands->open_bands) = number;
	measure_add(&band->open_bytes, bytes);
}

void heap_bands_end_sample(struct heap_bands *bands, int64_t time_ns)
{
	if (!bands->open_bands.count)
		return;

	bool is_first = ++bands->samples == 1;
	bands->last_bytes = 0;
	bands->last_ns = time_ns;
	ARRAY_FOR_EACH(number, bands->open_bands) {
		struct heap_band *band = &bands->bands.items[*number];

		band->last_sample = bands->samples;
		band->last_bytes = band->open_bytes;
		if (is_first)
			band->first_bytes = band->last_bytes;
		measure_add(&bands->last_bytes, band->last_bytes);
	}
	if (is_first) {
		bands->first_ns = time_ns;
		bands->first_bytes = bands->last_bytes;
	}
	if (bands->last_bytes > bands->peak_bytes) {
		bands->peak_ns = time_ns;
		bands->peak_bytes = bands->last_bytes;
		bands->peak_sample = bands->samples;
		ARRAY_FOR_EACH(number, bands->open_bands) {
			struct heap_band *band = &bands->bands.items[*number];

			band->peak_sample = bands->samples;
			band->peak_bytes = band->last_bytes;
		}
	}
	heap_bands_drop_sample(bands);
}

void heap_bands_drop_sample(struct heap_bands *bands)
{
	ARRAY_FOR_EACH(number, bands->open_bands)
		bands->bands.items[*number].open_bytes = 0;
	bands->open_bands.count = 0;
}

void heap_bands_deinit(struct heap_bands *bands)
{
	free(bands->description);
	text_table_deinit(&bands->names);
	free(bands->bands.items);
	free(bands->open_bands.items);
	strings_clear(&bands->notes);
}
