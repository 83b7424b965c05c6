#include "analysis/requests/requests.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/gc/gc_sum.h"
#include "analysis/gc/percentile.h"
#include "analysis/requests/join.h"
#include "base/text.h"
#include "model/counter_names.h"

/* Each list of lengths holds a block in memory, so percentiles are found for a few at a time. */
#define NAMES_A_PASS 32
#define NAME_LIMIT (MOST_REQUEST_NAMES + 1)
#define MOST_METHODS 64

/* The rows of the two spilled lists. A block of a list holds whole rows. */
enum { WAITING_PROCESS_AND_NAME, WAITING_THREAD, WAITING_START, WAITING_WALL, ROW_VALUES };
enum { JOINED_NAME, JOINED_WALL, JOINED_SUFFERED, JOINED_MAJOR };

struct asked_method {
	char *name;
	bool traced;
};

struct requests {
	struct join join;
	struct dictionary name_indexes; /* Into report.names, until those are sorted. */
	struct dictionary methods;
	struct spill_list waiting, joined;
	struct request_report report;
};

struct requests *requests_create(void)
{
	return must_calloc(1, sizeof(struct requests));
}

void requests_destroy(struct requests *requests)
{
	if (!requests)
		return;
	ARRAY_FOR_EACH(figures, requests->report.names)
		free(figures->name);
	ARRAY_FOR_EACH(method, requests->methods.values)
		free(((struct asked_method *)*method)->name);
	free(requests->report.names.items);
	free(requests->report.slowest.items);
	dictionary_deinit(&requests->name_indexes);
	dictionary_deinit(&requests->methods);
	spill_list_deinit(&requests->waiting);
	spill_list_deinit(&requests->joined);
	join_deinit(&requests->join);
	free(requests);
}

static int64_t name_index(struct requests *requests, const char *name)
{
	int64_t *index = dictionary_find(&requests->name_indexes, name, strlen(name) + 1);

	if (!index && requests->report.names.count >= MOST_REQUEST_NAMES) {
		name = OTHER_REQUESTS;
		index = dictionary_find(&requests->name_indexes, name, strlen(name) + 1);
	}
	if (!index) {
		index = dictionary_add(&requests->name_indexes, name, strlen(name) + 1,
				       sizeof(*index));
		*index = (int64_t)requests->report.names.count;
		ARRAY_PUSH(requests->report.names)->name = must_strdup(name);
	}
	return *index;
}

static void append_row(struct requests *requests, struct spill_list *list, const int64_t *row)
{
	for (size_t i = 0; i < ROW_VALUES; i++)
		spill_append(&requests->join.store.file, list, row[i]);
}

static void take_request(struct requests *requests, const struct request *request)
{
	if (join_has_process(&requests->join, request->process))
		append_row(requests, &requests->waiting,
			   (int64_t[]){ request->process * NAME_LIMIT +
						name_index(requests, request->name),
					request->thread, request->start_ns, request->wall_ns });
}

static void take_counter(struct requests *requests, const struct counter *counter)
{
	if (!strcmp(counter->name, COUNTER_REQUESTS_LOST))
		measure_add(&requests->report.lost, counter->value);
	if (!text_starts_with(counter->name, COUNTER_REQUEST_METHOD))
		return;

	const char *name = counter->name + strlen(COUNTER_REQUEST_METHOD);
	struct asked_method *method = dictionary_find(&requests->methods, name, strlen(name) + 1);
	if (!method && requests->methods.values.count < MOST_METHODS) {
		method =
			dictionary_add(&requests->methods, name, strlen(name) + 1, sizeof(*method));
		method->name = must_strdup(name);
	}
	if (method)
		method->traced |= counter->value > 0;
}

void requests_take(struct requests *requests, struct event event)
{
	if (event.type == EVENT_PROCESS)
		join_add_process(&requests->join, event.process);
	else if (!requests->join.by_id.count)
		return;
	else if (event.type == EVENT_PAUSE)
		join_add_pause(&requests->join, event.pause);
	else if (event.type == EVENT_SAMPLE)
		join_add_sample(&requests->join, event.sample);
	else if (event.type == EVENT_REQUEST)
		take_request(requests, event.request);
	else if (event.type == EVENT_COUNTER)
		take_counter(requests, event.counter);
}

static void add_request(struct request_figures *figures, int64_t wall_ns,
			const struct request_costs *costs)
{
	figures->count++;
	measure_add(&figures->total_ns, wall_ns);
	figures->max_ns = measure_max(figures->max_ns, wall_ns);
	measure_merge(&figures->costs.suffered_ns, costs->suffered_ns);
	measure_merge(&figures->costs.triggered_ns, costs->triggered_ns);
	measure_merge(&figures->costs.major_ns, costs->major_ns);
	measure_merge(&figures->costs.pauses, costs->pauses);
	measure_merge(&figures->costs.objects, costs->objects);
	measure_merge(&figures->costs.bytes, costs->bytes);
}

static void offer_slow(struct request_report *report, struct request request)
{
	if (report->slowest.count < SLOWEST_REQUEST_COUNT)
		(void)ARRAY_PUSH(report->slowest);
	else if (request.wall_ns <=
		 report->slowest.items[SLOWEST_REQUEST_COUNT - 1].request.wall_ns)
		return;

	struct slow_request *place = &report->slowest.items[report->slowest.count - 1];
	for (; place > report->slowest.items && place[-1].request.wall_ns < request.wall_ns;
	     place--)
		*place = place[-1];
	place->request = request;
}

static void join_rows(void *context, const int64_t *rows, size_t count)
{
	struct requests *requests = context;
	struct request_report *report = &requests->report;

	for (size_t at = 0; at < count; at += ROW_VALUES) {
		const int64_t *row = rows + at;
		int64_t name = row[WAITING_PROCESS_AND_NAME] % NAME_LIMIT;
		struct request request = { row[WAITING_PROCESS_AND_NAME] / NAME_LIMIT,
					   row[WAITING_THREAD], row[WAITING_START],
					   row[WAITING_WALL], report->names.items[name].name };
		struct request_costs costs = join_request(&requests->join, &request, NULL);

		add_request(&report->all, request.wall_ns, &costs);
		add_request(&report->names.items[name], request.wall_ns, &costs);
		offer_slow(report, request);
		append_row(requests, &requests->joined,
			   (int64_t[]){ name, request.wall_ns, costs.suffered_ns, costs.major_ns });
	}
}

static void visit(struct requests *requests, const struct spill_list *list, spill_visitor *visitor,
		  void *context)
{
	struct time_store *store = &requests->join.store;

	store->unreadable |= !spill_visit(&store->file, list, visitor, context);
}

/* The lengths of the requests of some consecutive names, or of all requests in the first lists. */
struct lengths {
	struct spill_file file;
	int64_t first_name;
	bool of_all;
	struct spill_list whole[NAMES_A_PASS], without_gc[NAMES_A_PASS];
};

static void collect_lengths(void *context, const int64_t *rows, size_t count)
{
	struct lengths *lengths = context;

	for (size_t at = 0; at < count; at += ROW_VALUES) {
		const int64_t *row = rows + at;
		int64_t i = lengths->of_all ? 0 : row[JOINED_NAME] - lengths->first_name;

		if (i < 0 || i >= NAMES_A_PASS)
			continue;
		spill_append(&lengths->file, &lengths->whole[i], row[JOINED_WALL]);
		spill_append(&lengths->file, &lengths->without_gc[i],
			     row[JOINED_WALL] - measure_max(row[JOINED_SUFFERED], 0));
	}
}

static void raise_to_largest(void *largest, const int64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		*(int64_t *)largest = measure_max(*(int64_t *)largest, values[i]);
}

static int64_t percentile(const struct spill_file *file, const struct spill_list *list,
			  int64_t count, int64_t millionths)
{
	struct population population = { .file = file, .lists = { &list, 1, 1 }, .count = count };
	int64_t ns = UNMEASURED;

	if (spill_visit(file, list, raise_to_largest, &population.max))
		percentiles_exact(&population, &millionths, 1, &ns);
	return ns;
}

static void find_percentiles(struct requests *requests, struct lengths lengths,
			     struct request_figures *figures, size_t count)
{
	visit(requests, &requests->joined, collect_lengths, &lengths);
	for (size_t i = 0; i < count && i < NAMES_A_PASS; i++, figures++) {
		figures->p50_ns =
			percentile(&lengths.file, &lengths.whole[i], figures->count, 500000);
		figures->p99_ns =
			percentile(&lengths.file, &lengths.whole[i], figures->count, 990000);
		figures->p99_without_gc_ns =
			measured(figures->costs.suffered_ns)
				? percentile(&lengths.file, &lengths.without_gc[i], figures->count,
					     990000)
				: UNMEASURED;
		spill_list_deinit(&lengths.whole[i]);
		spill_list_deinit(&lengths.without_gc[i]);
	}
	spill_file_deinit(&lengths.file);
}

static void count_tail(void *context, const int64_t *rows, size_t count)
{
	struct request_report *report = context;
	int64_t least_ns = measure_min(report->all.p99_ns + 1, report->all.max_ns);

	for (size_t at = 0; at < count; at += ROW_VALUES) {
		if (rows[at + JOINED_WALL] < least_ns)
			continue;
		report->tail_count++;
		report->tail_with_major += rows[at + JOINED_MAJOR] > 0;
	}
}

static int most_suffered_first(const void *left, const void *right)
{
	const struct request_figures *a = left, *b = right;

	if (a->costs.suffered_ns != b->costs.suffered_ns)
		return a->costs.suffered_ns < b->costs.suffered_ns ? 1 : -1;
	if (a->total_ns != b->total_ns)
		return a->total_ns < b->total_ns ? 1 : -1;
	return strcmp(a->name, b->name);
}

static void send_notes(const struct requests *requests, struct sink notes)
{
	if (requests->report.lost)
		sink_warn(notes, 0, "requests_lost",
			  "DROPPED: at least %" PRId64
			  " requests, which came too fast, or whose end "
			  "was not seen. The figures of requests leave them out, and count their "
			  "pauses as between requests.",
			  requests->report.lost);
	if (requests->join.store.unreadable)
		sink_warn(notes, 0, "requests_unreadable",
			  "A scratch file could not be read back, so the figures of requests are "
			  "wrong.");
	if (requests->report.names.count > MOST_REQUEST_NAMES)
		sink_note(notes, 0, "request_names",
			  "Requests have more than %d names. The later ones are added up "
			  "as " OTHER_REQUESTS ".",
			  MOST_REQUEST_NAMES);
	ARRAY_FOR_EACH(value, requests->methods.values) {
		const struct asked_method *method = *value;

		if (!method->traced)
			sink_warn(notes, 0, "request_method_missing",
				  "--request-method %s was not traced. It must be written in Ruby, "
				  "and defined by the end of its class or module body.",
				  method->name);
	}
}

void requests_finish(struct requests *requests, struct sink notes)
{
	struct request_report *report = &requests->report;

	if (!requests_report(requests))
		return;
	visit(requests, &requests->waiting, join_rows, requests);
	join_place_pauses(&requests->join, &report->inside, &report->between);
	ARRAY_FOR_EACH(slow, report->slowest)
		slow->costs = join_request(&requests->join, &slow->request, slow->longest);
	find_percentiles(requests, (struct lengths){ .of_all = true }, &report->all, 1);
	for (size_t first = 0; first < report->names.count; first += NAMES_A_PASS)
		find_percentiles(requests, (struct lengths){ .first_name = (int64_t)first },
				 &report->names.items[first], report->names.count - first);
	visit(requests, &requests->joined, count_tail, report);
	if (!measured(report->all.costs.major_ns))
		report->tail_with_major = UNMEASURED;
	if (report->names.count)
		qsort(report->names.items, report->names.count, sizeof(*report->names.items),
		      most_suffered_first);
	send_notes(requests, notes);
}

const struct request_report *requests_report(const struct requests *requests)
{
	return requests->join.by_id.count ? &requests->report : NULL;
}
