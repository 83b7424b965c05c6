#include "analysis/requests/request_filter.h"

#include <stdlib.h>

#define MOST_NAMES_TOLD 8

/* In order, and none overlaps another. */
struct thread_times {
	ARRAY(struct time_range) ranges;
};

/* Requests come in the order of their ends. Those of a thread's fibers can overlap. */
static void add_range(struct thread_times *times, struct time_range range)
{
	while (times->ranges.count &&
	       times->ranges.items[times->ranges.count - 1].end_ns >= range.start_ns) {
		struct time_range last = times->ranges.items[--times->ranges.count];

		range.start_ns = measure_min(range.start_ns, last.start_ns);
		range.end_ns = measure_max(range.end_ns, last.end_ns);
	}
	*ARRAY_PUSH(times->ranges) = range;
}

static void survey_event(void *self, struct event event)
{
	struct request_filter *filter = self;
	struct strings *others = &filter->other_names;

	if (event.type != EVENT_REQUEST)
		return;

	const struct request *request = event.request;
	const int64_t key[] = { request->process, request->thread };

	if (!strcmp(request->name, filter->name)) {
		filter->count++;
		add_range(dictionary_find(&filter->threads, key, sizeof(key))
				  ?: dictionary_add(&filter->threads, key, sizeof(key),
						    sizeof(struct thread_times)),
			  (struct time_range){ request->start_ns,
					       request->start_ns + request->wall_ns });
	} else if (strings_find(others, request->name) == others->count) {
		if (others->count < MOST_NAMES_TOLD)
			strings_add(others, request->name);
		else
			filter->has_more_names = true;
	}
}

struct sink request_filter_survey(struct request_filter *filter)
{
	return (struct sink){ .accept = survey_event, .self = filter };
}

struct error *request_filter_check(const struct request_filter *filter)
{
	CLEANUP_FREE char *list = NULL;
	size_t size;

	if (filter->count)
		return NULL;
	if (!filter->other_names.count)
		return error_new(
			"--request needs requests, and there are none; record with --requests");

	FILE *out = must(open_memstream(&list, &size));
	ARRAY_FOR_EACH(name, filter->other_names)
		fprintf(out, "%s%s", name == filter->other_names.items ? "" : ", ", *name);
	fclose(out);
	return error_new("no request is named %s; there are %s%s", filter->name, list,
			 filter->has_more_names ? " and more, which `pausewatch report` lists"
						: "");
}

static int compare_with_range(const void *time_ns, const void *member)
{
	const struct time_range *range = member;
	int64_t ns = *(const int64_t *)time_ns;

	return (ns > range->end_ns) - (ns < range->start_ns);
}

static bool wants(const struct request_filter *filter, const struct sample *sample)
{
	const int64_t key[] = { sample->process, sample->thread };
	const struct thread_times *times = dictionary_find(&filter->threads, key, sizeof(key));
	int64_t taken_ns = sample->start_ns - measure_max(sample->age_ns, 0);

	return times && !weight_types[sample->weight_type].is_snapshot &&
	       bsearch(&taken_ns, times->ranges.items, times->ranges.count,
		       sizeof(struct time_range), compare_with_range);
}

static void filter_event(void *self, struct event event)
{
	const struct request_filter *filter = self;

	if (event.type == EVENT_SAMPLE ? wants(filter, event.sample) : event.type != EVENT_PAUSE)
		filter->output.accept(filter->output.self, event);
}

struct sink request_filter_sink(struct request_filter *filter)
{
	return (struct sink){ .accept = filter_event, .self = filter };
}

void request_filter_deinit(struct request_filter *filter)
{
	ARRAY_FOR_EACH(times, filter->threads.values)
		free(((struct thread_times *)*times)->ranges.items);
	dictionary_deinit(&filter->threads);
	strings_clear(&filter->other_names);
}
