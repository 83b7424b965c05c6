/* Builds the call tree from events. charges.c adds it up. */
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/tree.h"

#define BURST_NS (2 * NS_PER_MS)

struct profile *profile_create(void)
{
	return must_calloc(1, sizeof(struct profile));
}

void profile_destroy(struct profile *profile)
{
	if (!profile)
		return;
	ARRAY_FOR_EACH(state, profile->by_process) {
		for (size_t type = 0; type < WEIGHT_TYPE_COUNT; type++)
			free(state->snapshots[type].samples.items);
		free(state->frames.items);
		free(state->stacks.items);
	}
	ARRAY_FOR_EACH(value, profile->parts[PROFILE_FILES].values) {
		struct profile_file *file = *value;

		ARRAY_FOR_EACH(line, file->lines)
			free((*line)->leaves.items);
		free(file->lines.items);
		free(file->name);
		free(file->text);
	}
	ARRAY_FOR_EACH(method, profile->parts[PROFILE_METHODS].values)
		free(((struct profile_method *)*method)->name);
	ARRAY_FOR_EACH(label, profile->parts[PROFILE_LABELS].values)
		free(((struct profile_label *)*label)->name);
	for (size_t part = 0; part < PROFILE_PART_COUNT; part++)
		dictionary_deinit(&profile->parts[part]);
	dictionary_deinit(&profile->nodes);
	dictionary_deinit(&profile->leaves);
	free(profile->by_process.items);
	free(profile->app_typed);
	free(profile->app);
	free(profile);
}

static struct profile_file *intern_file(struct profile *profile, const char *name)
{
	struct dictionary *files = &profile->parts[PROFILE_FILES];
	struct profile_file *file = intern(files, name, strlen(name), sizeof(*file));

	if (!file->name)
		*file = (struct profile_file){ .charge.serial = files->values.count,
					       .name = must_strdup(name) };
	return file;
}

static struct profile_method *intern_method(struct profile *profile, const struct frame *frame)
{
	struct dictionary *methods = &profile->parts[PROFILE_METHODS];
	struct profile_file *file = frame->file ? intern_file(profile, frame->file) : NULL;
	CLEANUP_FREE char *key =
		must_format("%d %zu %s", frame->type, file ? file->charge.serial : 0, frame->name);
	struct profile_method *method = intern(methods, key, strlen(key), sizeof(*method));

	if (!method->name)
		*method = (struct profile_method){ .charge.serial = methods->values.count,
						   .type = frame->type,
						   .name = must_strdup(frame->name),
						   .file = file };
	return method;
}

static struct profile_line *intern_line(struct profile *profile,
					const struct profile_method *method, int64_t number)
{
	if (method->type != FRAME_SOURCE || !method->file || number < 1)
		return NULL;

	struct dictionary *lines = &profile->parts[PROFILE_LINES];
	int64_t key[] = { (int64_t)method->file->charge.serial, number };
	struct profile_line *line = intern(lines, key, sizeof(key), sizeof(*line));
	if (!line->file) {
		*line = (struct profile_line){ .charge.serial = lines->values.count,
					       .file = method->file,
					       .number = number,
					       .method = method };
		*ARRAY_PUSH(method->file->lines) = line;
	}
	return line;
}

static struct profile_label *intern_label(struct profile *profile, const char *name)
{
	struct dictionary *labels = &profile->parts[PROFILE_LABELS];
	struct profile_label *label = intern(labels, name, strlen(name) + 1, sizeof(*label));

	if (!label->name)
		*label = (struct profile_label){ .charge.serial = labels->values.count,
						 .name = must_strdup(name) };
	return label;
}

static struct profile_node *intern_node(struct profile *profile, struct profile_node *caller,
					struct profile_method *method, int64_t number)
{
	struct profile_line *line = intern_line(profile, method, number);
	const void *key[] = { caller, method, line };
	struct profile_node *node = intern(&profile->nodes, key, sizeof(key), sizeof(*node));

	if (!node->method) {
		*node = (struct profile_node){ .caller = caller,
					       .next_sibling = caller->first_callee,
					       .method = method,
					       .line = line,
					       .charged_to = line ? node : caller->charged_to };
		caller->first_callee = node;
	}
	return node;
}

static struct process_state *state_of(struct profile *profile, int64_t process)
{
	return ARRAY_AT(profile->by_process, (size_t)process);
}

static struct profile_node *node_of(struct profile *profile, int64_t process, int64_t stack)
{
	return stack > 0 ? state_of(profile, process)->stacks.items[stack - 1] : &profile->root;
}

static void take_frame(struct profile *profile, const struct frame *frame)
{
	struct process_state *state = state_of(profile, frame->process);

	*ARRAY_PUSH(state->frames) = intern_method(profile, frame);
}

static void take_stack(struct profile *profile, const struct stack *stack)
{
	struct process_state *state = state_of(profile, stack->process);
	struct profile_node *node =
		intern_node(profile, node_of(profile, stack->process, stack->caller),
			    state->frames.items[stack->frame - 1], stack->line);

	*ARRAY_PUSH(state->stacks) = node;
}

static struct amount amount_of(const struct sample *sample)
{
	double shown = (double)(weight_types[sample->weight_type].counts_samples ? sample->count
										 : sample->weight);
	int64_t taken = measure_max(1, sample->count - measure_max(0, sample->skipped));

	return (struct amount){ sample->count, sample->weight, shown * shown / (double)taken };
}

static struct placed_sample place_sample(struct profile *profile, const struct sample *sample)
{
	static const enum profile_row own_rows[SAMPLE_TYPE_COUNT] = {
		[SAMPLE_GC] = ROW_GC,
		[SAMPLE_JIT] = ROW_JIT,
		[SAMPLE_NATIVE] = ROW_NATIVE,
		[SAMPLE_FAILED] = ROW_FAILED,
		[SAMPLE_INTERPRETED] = ROW_INTERPRETED,
	};
	struct profile_node *node = node_of(profile, sample->process, sample->stack);
	enum profile_row row = own_rows[sample->type];

	if (row != ROW_LINES) {
		CLEANUP_FREE char *name = must_format("[%s]", profile_row_name(row));
		struct frame frame = { .type = FRAME_RUNTIME, .name = name };

		node = intern_node(profile, node, intern_method(profile, &frame), UNMEASURED);
		node->charged_to = NULL;
	} else if (!node->charged_to) {
		row = ROW_NO_LINE;
	}
	return (struct placed_sample){ node,
				       sample->label ? intern_label(profile, sample->label) : NULL,
				       row, amount_of(sample) };
}

void profile_add_sample(struct profile *profile, enum weight_type type, struct placed_sample sample)
{
	amount_add(&sample.node->self[type], sample.amount);
	amount_add(&profile->rows[sample.row][type], sample.amount);
	if (sample.label) {
		amount_add(&sample.label->charge.self[type], sample.amount);
		amount_add(&sample.label->charge.total[type], sample.amount);
	}
}

static void join_burst(struct burst *burst, int64_t time_ns, struct placed_sample *sample)
{
	double weight = (double)sample->amount.weight;

	if (burst->node != sample->node || llabs(time_ns - burst->start_ns) > BURST_NS)
		*burst = (struct burst){ sample->node, time_ns, 0 };
	sample->amount.squares += 2 * burst->weight * weight;
	burst->weight += weight;
}

static void take_sample(struct profile *profile, const struct sample *sample)
{
	struct placed_sample placed = place_sample(profile, sample);

	if (!weight_types[sample->weight_type].is_snapshot) {
		if (!weight_types[sample->weight_type].counts_samples)
			join_burst(&state_of(profile, sample->process)->bursts[sample->weight_type],
				   sample->start_ns, &placed);
		profile_add_sample(profile, sample->weight_type, placed);
		return;
	}

	struct snapshot *latest =
		&state_of(profile, sample->process)->snapshots[sample->weight_type];
	if (!latest->samples.count || sample->start_ns > latest->time_ns) {
		latest->time_ns = sample->start_ns;
		latest->samples.count = 0;
	}
	if (sample->start_ns == latest->time_ns)
		*ARRAY_PUSH(latest->samples) = placed;
}

static void take_text(struct profile *profile, const struct source_text *source)
{
	struct profile_file *file = intern_file(profile, source->file);

	/* A rolling recording stores a file again when it has changed. */
	free(file->text);
	file->text = must_strdup(source->text);
}

static void take_event(void *self, struct event event)
{
	switch (event.type) {
	case EVENT_FRAME:
		take_frame(self, event.frame);
		break;
	case EVENT_STACK:
		take_stack(self, event.stack);
		break;
	case EVENT_SAMPLE:
		take_sample(self, event.sample);
		break;
	case EVENT_SOURCE_TEXT:
		take_text(self, event.source_text);
		break;
	case EVENT_PROCESS:
	case EVENT_PAUSE:
	case EVENT_COLLECTION:
	case EVENT_COLLECTION_SO_FAR:
	case EVENT_SPAN:
	case EVENT_REQUEST:
	case EVENT_TOTALS:
	case EVENT_COUNTER:
	case EVENT_NOTE:
		break;
	}
}

struct sink profile_sink(struct profile *profile)
{
	return (struct sink){ .accept = take_event, .self = profile };
}
