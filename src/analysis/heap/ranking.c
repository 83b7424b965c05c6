/* A holder that is too small for a row of its own counts with the holder that dominates it. */
#include "analysis/heap/ranking.h"

#include <stdlib.h>

/* A row has at least this fraction of the heap, or of all that changed. */
#define ROW_FRACTION 200
#define NO_ROW UINT32_MAX

struct tally {
	struct heap_amount amount, growth;
};

static void tally_add(struct tally *tally, const struct holders *holders,
		      const struct holding *holding)
{
	struct heap_amount part = holding->amount;

	if (holding->snapshot + 1 == holders->snapshot_count)
		heap_amount_add(&tally->amount, part);
	else
		part = (struct heap_amount){ -part.objects, -part.bytes, -part.references };
	/* With one snapshot this equals the amount, so it is what to rank by in both cases. */
	heap_amount_add(&tally->growth, part);
}

static void add_row(struct heap_ranking *ranking, const struct holder *holder, struct tally tally)
{
	const struct paths *paths = &ranking->holders->paths;
	CLEANUP_FREE char *path = paths_text(paths, holder->path);
	bool is_one_object = holder->path != PATH_EMPTY && !holder->shared;

	*ARRAY_PUSH(ranking->rows) = (struct heap_row){
		.path = must_format("%s%s", *path ? path : "(roots without a name)",
				    holder->shared ? " (shared)" : ""),
		.class_name = is_one_object ? paths->texts.texts.items[holder->class_text] : NULL,
		.shared = holder->shared,
		.partial = holder->partial,
		.amount = tally.amount,
		.growth = tally.growth,
		.last_bytes = UNMEASURED,
	};
}

/* Returns each holder's row. A small holder that only the roots dominate has none. */
static uint32_t *choose_rows(struct heap_ranking *ranking, struct tally *tallies)
{
	const struct holders *holders = ranking->holders;
	const struct holder *all = holders->all.items;
	uint32_t *row_of = must_calloc(holders->all.count, sizeof(*row_of));
	int64_t changed = 0;

	for (size_t i = 0; i < holders->all.count; i++)
		changed += llabs(tallies[i].growth.bytes);
	for (size_t i = holders->all.count; i--;) {
		row_of[i] = NO_ROW;
		if (llabs(tallies[i].growth.bytes) > changed / ROW_FRACTION) {
			row_of[i] = (uint32_t)ranking->rows.count;
			add_row(ranking, &all[i], tallies[i]);
		} else if (all[i].parent != HOLDER_OF_ROOTS) {
			heap_amount_add(&tallies[all[i].parent].amount, tallies[i].amount);
			heap_amount_add(&tallies[all[i].parent].growth, tallies[i].growth);
		}
	}
	for (size_t i = 1; i < holders->all.count; i++) {
		uint32_t above = all[i].parent == HOLDER_OF_ROOTS ? NO_ROW : row_of[all[i].parent];

		if (row_of[i] == NO_ROW)
			row_of[i] = above;
		else if (above != NO_ROW)
			ranking->rows.items[above].partial = true;
	}
	return row_of;
}

/* Keeps those that account for most of the row's size or change. */
static void offer_class(struct heap_row *row, const char *name, struct tally tally)
{
	int64_t sign = row->growth.bytes < 0 ? -1 : 1;
	size_t at = row->class_count;

	while (at && sign * row->classes[at - 1].growth.bytes < sign * tally.growth.bytes)
		at--;
	if (at == HEAP_ROW_CLASSES || sign * tally.growth.bytes <= 0)
		return;
	row->class_count += row->class_count < HEAP_ROW_CLASSES;
	memmove(&row->classes[at + 1], &row->classes[at],
		(row->class_count - at - 1) * sizeof(*row->classes));
	row->classes[at] = (struct heap_class_share){ name, tally.amount, tally.growth };
}

static void choose_classes(struct heap_ranking *ranking, const uint32_t *row_of)
{
	const struct holders *holders = ranking->holders;
	CLEANUP(dictionary_deinit) struct dictionary by_row = { 0 };
	struct entry {
		uint32_t key[2];
		struct tally tally;
	};

	ARRAY_FOR_EACH(holding, holders->holdings) {
		const uint32_t key[2] = { row_of[holding->holder], holding->class_text };

		if (key[0] == NO_ROW)
			continue;

		struct entry *entry =
			dictionary_find(&by_row, key, sizeof(key))
				?: dictionary_add(&by_row, key, sizeof(key), sizeof(*entry));
		memcpy(entry->key, key, sizeof(key));
		tally_add(&entry->tally, holders, holding);
	}
	ARRAY_FOR_EACH(value, by_row.values) {
		const struct entry *entry = *value;

		offer_class(&ranking->rows.items[entry->key[0]],
			    holders->paths.texts.texts.items[entry->key[1]], entry->tally);
	}
}

struct heap_ranking heap_rank_holders(const struct holders *holders)
{
	struct heap_ranking ranking = { .holders = holders,
					.has_growth = holders->snapshot_count > 1 };
	CLEANUP_FREE struct tally *tallies = must_calloc(holders->all.count, sizeof(*tallies));
	struct tally total = { 0 };

	ARRAY_FOR_EACH(holding, holders->holdings) {
		tally_add(&tallies[holding->holder], holders, holding);
		tally_add(&total, holders, holding);
	}
	ranking.total = total.amount;
	ranking.growth = total.growth;

	CLEANUP_FREE uint32_t *row_of = choose_rows(&ranking, tallies);
	choose_classes(&ranking, row_of);
	heap_ranking_sort(&ranking);
	return ranking;
}

static int compare_rows(const void *a, const void *b)
{
	const struct heap_row *x = a, *y = b;

	if (x->growth.bytes != y->growth.bytes)
		return x->growth.bytes > y->growth.bytes ? -1 : 1;
	return strcmp(x->path, y->path);
}

void heap_ranking_sort(struct heap_ranking *ranking)
{
	if (ranking->rows.count)
		qsort(ranking->rows.items, ranking->rows.count, sizeof(struct heap_row),
		      compare_rows);
}

void heap_ranking_deinit(struct heap_ranking *ranking)
{
	ARRAY_FOR_EACH(row, ranking->rows)
		free(row->path);
	free(ranking->rows.items);
}
