#include "bench/function_samples.h"

#include <stdlib.h>

#include "analysis/profile/collector_functions.h"
#include "base/text.h"
#include "runtimes/runtime.h"

struct held_sample {
	struct sample sample; /* Without its label. */
	int64_t collection;
	bool sweeping;
};

struct seen_collection {
	int64_t process, start_ns;
	enum gc_kind kind;
	bool marked, swept; /* That phase was seen from its start to its end. */
};

struct function_samples {
	struct profile *profile;
	ARRAY(int64_t) pids; /* By process id; 0 for a runtime that cannot be sampled. */
	ARRAY(struct held_sample) held;
	struct dictionary collections; /* By process and id. */
	int64_t paused_collection; /* A sample follows its pause. */
	struct strings notes;
	bool incomplete;
};

struct function_samples *function_samples_create(void)
{
	struct function_samples *samples = must_calloc(1, sizeof(*samples));

	samples->profile = profile_create();
	return samples;
}

void function_samples_destroy(struct function_samples *samples)
{
	if (!samples)
		return;
	profile_destroy(samples->profile);
	free(samples->pids.items);
	free(samples->held.items);
	dictionary_deinit(&samples->collections);
	strings_clear(&samples->notes);
	free(samples);
}

static void take_collection(struct function_samples *samples, const struct collection *collection)
{
	int64_t key[] = { collection->process, collection->id };
	bool whole = collection->extent == EXTENT_WHOLE;

	if (collection->extent == EXTENT_UNDER_WAY)
		return;

	struct seen_collection *seen =
		dictionary_add(&samples->collections, key, sizeof(key), sizeof(*seen));
	*seen = (struct seen_collection){ collection->process, collection->start_ns,
					  collection->kind,
					  whole || measured(collection->live_slots_after), whole };
}

static void take_sample(struct function_samples *samples, const struct sample *sample)
{
	struct held_sample *held = ARRAY_PUSH(samples->held);

	*held = (struct held_sample){ *sample, samples->paused_collection,
				      text_ends_with(sample->label, "sweep") };
	held->sample.label = NULL;
}

static void take_note(struct function_samples *samples, const struct note *note)
{
	static const char *const losses[] = { "native_lost", "native_unmapped", "not_sampled",
					      "signal_moved", "sampling_stopped" };
	static const char *const passed_on[] = { "native_stripped", "native_unreadable",
						 "native_unsupported", "not_sampled" };

	for (size_t i = 0; i < ARRAY_SIZE(losses); i++)
		samples->incomplete |= text_equal(note->code, losses[i]);
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		if (text_equal(note->code, passed_on[i]))
			results_remark(&samples->notes, "%s", note->text);
}

static void take_event(void *self, struct event event)
{
	struct function_samples *samples = self;

	if (event.type == EVENT_PROCESS)
		*ARRAY_AT(samples->pids, (size_t)event.process->id) =
			runtime_of(event.process)->collector_steps ? event.process->pid : 0;
	else if (event.type == EVENT_PAUSE)
		samples->paused_collection = event.pause->collection;
	else if (event.type == EVENT_COLLECTION)
		take_collection(samples, event.collection);
	else if (event.type == EVENT_NOTE)
		take_note(samples, event.note);
	else if (event.type == EVENT_FRAME || event.type == EVENT_STACK)
		sink_send(profile_sink(samples->profile), event.type, event.any);
	else if (event.type == EVENT_SAMPLE && event.sample->weight_type == WEIGHT_TYPE_NATIVE)
		take_sample(samples, event.sample);
}

struct sink function_samples_sink(struct function_samples *samples)
{
	return (struct sink){ .accept = take_event, .self = samples };
}

static bool is_in_scope(const struct function_samples *samples, struct measured_scope scope,
			const struct seen_collection *collection)
{
	int64_t pid = samples->pids.items[collection->process];

	return pid && measured_scope_has(scope, pid, collection->start_ns);
}

static void count_collections(struct function_samples *samples, struct measured_scope scope,
			      struct function_times *times)
{
	ARRAY_FOR_EACH(value, samples->collections.values) {
		struct seen_collection *collection = *value;

		if (!is_in_scope(samples, scope, collection))
			collection->marked = collection->swept = false;
		times->collections[collector_part_of(collection->kind, false)] +=
			collection->marked;
		times->collections[collector_part_of(collection->kind, true)] += collection->swept;
	}
}

static bool counts(const struct function_samples *samples, const struct held_sample *held)
{
	int64_t key[] = { held->sample.process, held->collection };
	const struct seen_collection *collection =
		dictionary_find(&samples->collections, key, sizeof(key));

	return collection && (held->sweeping ? collection->swept : collection->marked);
}

void function_samples_finish(struct function_samples *samples, struct measured_scope scope,
			     struct function_times *times)
{
	strings_add_all(&times->notes, samples->notes.items);
	if (samples->incomplete) {
		strings_add(&times->notes, "Samples were lost in some rounds, so the table of the "
					   "collector's functions leaves those rounds out.");
		return;
	}
	count_collections(samples, scope, times);
	ARRAY_FOR_EACH(held, samples->held)
		if (counts(samples, held))
			sink_send(profile_sink(samples->profile), EVENT_SAMPLE, &held->sample);
	profile_finish(samples->profile);

	CLEANUP(collector_functions_deinit)
	struct collector_functions functions = collector_functions_of(samples->profile);
	ARRAY_FOR_EACH(value, functions.by_name.values) {
		const struct collector_function *function = *value;

		if (!function->self_ns[ALL_PARTS])
			break;

		struct function_time *time = ARRAY_PUSH(times->functions);
		time->name = must_strdup(function->name);
		for (enum collector_part part = 0; part < PART_COUNT; part++)
			time->self_ms[part] = ms_or_nan(function->self_ns[part]);
	}
	function_times_sort(times);
	times->names_inlined = functions.with_lines_ns > functions.sampled_ns[ALL_PARTS] / 2;
	times->sampled = true;
}
