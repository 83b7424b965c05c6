#include "analysis/requests/join.h"

#include <stdlib.h>

#include "analysis/gc/utilisation.h"

#define MOST_COLLECTION_ID (INT64_MAX / GC_KIND_COUNT - 1)

/* The values of a pause's entry. The second is its collection's id and its kind in one. */
enum { PAUSE_THREAD, PAUSE_ORIGIN };

struct joined_process {
	int64_t capabilities;
	struct time_index pauses;
	int64_t last_start_ns;
	bool lacks_times, lacks_threads;
	bool has_samples[WEIGHT_TYPE_COUNT];
	uint8_t *met; /* A bit for each pause. NULL until a request is joined. */
	struct time_range serving; /* From the first request to the last. */
};

static struct joined_process *process_with_id(const struct join *join, int64_t id)
{
	return (size_t)id < join->by_id.count ? join->by_id.items[id] : NULL;
}

bool join_has_process(const struct join *join, int64_t id)
{
	return process_with_id(join, id) != NULL;
}

void join_add_process(struct join *join, const struct process *process)
{
	if (process->capabilities & SEES_REQUESTS && !join_has_process(join, process->id))
		*ARRAY_AT(join->by_id, (size_t)process->id) =
			must_calloc(1, sizeof(struct joined_process));
	if (join_has_process(join, process->id))
		join->by_id.items[process->id]->capabilities = process->capabilities;
}

void join_add_pause(struct join *join, const struct pause *pause)
{
	struct joined_process *process = process_with_id(join, pause->process);
	int64_t collection = measure_min(measure_max(pause->collection, 0), MOST_COLLECTION_ID);

	if (!process || !measured(pause->paused.wall_ns))
		return;
	process->lacks_times |= !measured(pause->start_ns) ||
				pause->start_ns < process->last_start_ns - STAMP_ERROR_NS;
	process->lacks_threads |= !measured(pause->thread);
	process->last_start_ns = pause->start_ns;
	time_index_add(
		&join->store, &process->pauses,
		(struct time_entry){ pause->start_ns,
				     pause->start_ns + pause->paused.wall_ns,
				     { pause->thread, collection * GC_KIND_COUNT + pause->kind } });
}

static enum gc_kind kind_of(struct time_entry pause)
{
	return (enum gc_kind)(pause.values[PAUSE_ORIGIN] % GC_KIND_COUNT);
}

void join_add_sample(struct join *join, const struct sample *sample)
{
	struct joined_process *process = process_with_id(join, sample->process);
	const int64_t key[] = { sample->process, sample->thread, sample->weight_type };

	if (!process || !measured(sample->start_ns) ||
	    (sample->weight_type != WEIGHT_TYPE_OBJECTS &&
	     sample->weight_type != WEIGHT_TYPE_BYTES))
		return;

	struct time_index *index =
		dictionary_find(&join->samples, key, sizeof(key))
			?: dictionary_add(&join->samples, key, sizeof(key), sizeof(*index));
	process->has_samples[sample->weight_type] = true;
	time_index_add(
		&join->store, index,
		(struct time_entry){ sample->start_ns, sample->start_ns, { sample->weight } });
}

static int64_t weight_inside(struct join *join, const struct request *request,
			     enum weight_type type)
{
	const int64_t key[] = { request->process, request->thread, type };
	int64_t weight = 0;

	if (!join->by_id.items[request->process]->has_samples[type] || !measured(request->thread))
		return UNMEASURED;

	const struct time_index *index = dictionary_find(&join->samples, key, sizeof(key));
	if (!index)
		return 0;
	for (size_t i = time_index_find(&join->store, index, request->start_ns); i < index->count;
	     i++) {
		struct time_entry sample = time_index_at(&join->store, index, i);

		if (sample.start_ns >= request->start_ns + request->wall_ns)
			break;
		measure_add(&weight, sample.values[0]);
	}
	return weight;
}

/* Where each Ractor has a heap, a pause need not stop the request. */
static bool knows_pauses(const struct joined_process *process)
{
	return process->capabilities & SEES_PAUSES && !process->lacks_times &&
	       !(process->capabilities & (HIDES_COLLECTIONS | HAS_LOCAL_HEAPS));
}

static void offer_pause(struct request_pause *longest, struct request_pause pause)
{
	for (size_t i = 0; i < PAUSES_OF_SLOW_REQUEST; i++) {
		if (pause.wall_ns > longest[i].wall_ns) {
			struct request_pause shorter = longest[i];

			longest[i] = pause;
			pause = shorter;
		}
	}
}

static void add_pauses(struct join *join, const struct request *request,
		       struct request_costs *costs, struct request_pause *longest)
{
	struct joined_process *process = join->by_id.items[request->process];
	int64_t end_ns = request->start_ns + request->wall_ns;

	for (size_t i = time_index_find(&join->store, &process->pauses, request->start_ns + 1);
	     i < process->pauses.count; i++) {
		struct time_entry pause = time_index_at(&join->store, &process->pauses, i);
		int64_t from_ns = measure_max(pause.start_ns, request->start_ns);
		int64_t ns = measure_min(pause.end_ns, end_ns) - from_ns;

		if (pause.start_ns >= end_ns)
			break;
		process->met[i / 8] |= 1 << i % 8;
		costs->pauses++;
		costs->suffered_ns += ns;
		costs->triggered_ns += pause.values[PAUSE_THREAD] == request->thread ? ns : 0;
		costs->major_ns += kind_of(pause) == GC_KIND_MAJOR ? ns : 0;
		if (longest)
			offer_pause(longest, (struct request_pause){ from_ns, ns, kind_of(pause),
								     pause.values[PAUSE_THREAD] });
	}
}

struct request_costs join_request(struct join *join, const struct request *request,
				  struct request_pause *longest)
{
	struct joined_process *process = join->by_id.items[request->process];
	struct request_costs costs = { .objects = weight_inside(join, request, WEIGHT_TYPE_OBJECTS),
				       .bytes = weight_inside(join, request, WEIGHT_TYPE_BYTES) };

	if (!process->met) {
		process->met = must_calloc(process->pauses.count / 8 + 1, 1);
		process->serving.start_ns = request->start_ns;
	}
	process->serving.start_ns = measure_min(process->serving.start_ns, request->start_ns);
	process->serving.end_ns =
		measure_max(process->serving.end_ns, request->start_ns + request->wall_ns);
	if (knows_pauses(process))
		add_pauses(join, request, &costs, longest);
	else
		costs.suffered_ns = costs.triggered_ns = costs.major_ns = costs.pauses = UNMEASURED;
	if (process->lacks_threads || !measured(request->thread))
		costs.triggered_ns = UNMEASURED;
	if (!(process->capabilities & SEES_KINDS))
		costs.major_ns = UNMEASURED;
	return costs;
}

static void place_pauses(struct join *join, const struct joined_process *process,
			 struct pauses_by_place *inside, struct pauses_by_place *between)
{
	struct pauses_by_place *counted_in = NULL; /* Where the latest major was counted. */
	int64_t latest_major = 0;

	for (size_t i = 0; i < process->pauses.count; i++) {
		struct time_entry pause = time_index_at(&join->store, &process->pauses, i);
		struct pauses_by_place *place = process->met[i / 8] >> i % 8 & 1 ? inside : between;
		int64_t collection = pause.values[PAUSE_ORIGIN] / GC_KIND_COUNT;

		if (place == between && (pause.end_ns <= process->serving.start_ns ||
					 pause.start_ns >= process->serving.end_ns))
			continue;
		measure_add(&place->paused_ns, pause.end_ns - pause.start_ns);
		if (kind_of(pause) != GC_KIND_MAJOR)
			continue;
		measure_add(&place->major_ns, pause.end_ns - pause.start_ns);
		if (!collection || collection != latest_major)
			counted_in = NULL;
		if (counted_in != inside) {
			between->majors -= counted_in == between;
			place->majors++;
			counted_in = place;
		}
		latest_major = collection;
	}
}

void join_place_pauses(struct join *join, struct pauses_by_place *inside,
		       struct pauses_by_place *between)
{
	bool any = false, known = true, knows_kinds = true;

	*inside = *between = (struct pauses_by_place){ 0 };
	ARRAY_FOR_EACH(process, join->by_id) {
		if (!*process || !(*process)->met)
			continue;
		any = true;
		known &= knows_pauses(*process);
		knows_kinds &= ((*process)->capabilities & SEES_KINDS) != 0;
		place_pauses(join, *process, inside, between);
	}
	if (!any || !known)
		inside->paused_ns = between->paused_ns = UNMEASURED;
	if (!any || !known || !knows_kinds)
		inside->majors = inside->major_ns = between->majors = between->major_ns =
			UNMEASURED;
}

void join_deinit(struct join *join)
{
	ARRAY_FOR_EACH(process, join->by_id) {
		if (!*process)
			continue;
		time_index_deinit(&(*process)->pauses);
		free((*process)->met);
		free(*process);
	}
	ARRAY_FOR_EACH(index, join->samples.values)
		time_index_deinit(*index);
	dictionary_deinit(&join->samples);
	free(join->by_id.items);
	spill_file_deinit(&join->store.file);
}
