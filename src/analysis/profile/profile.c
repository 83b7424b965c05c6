#include "analysis/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#include "base/dictionary.h"

/* What a process's ids stand for; index 0 is id 1. */
struct process_ids {
	ARRAY(struct profile_method *) frames;
	ARRAY(struct profile_node *) stacks;
};

struct profile {
	ARRAY(struct process_ids) by_process;
	struct dictionary parts[PROFILE_PART_COUNT], nodes, leaves;
	struct profile_node root;
	int64_t rows[ROW_COUNT][WEIGHT_COUNT];
};

struct profile *profile_create(void)
{
	return must_calloc(1, sizeof(struct profile));
}

void profile_destroy(struct profile *profile)
{
	if (!profile)
		return;
	ARRAY_FOR_EACH(ids, profile->by_process) {
		free(ids->frames.items);
		free(ids->stacks.items);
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
	for (size_t part = 0; part < PROFILE_PART_COUNT; part++)
		dictionary_deinit(&profile->parts[part]);
	dictionary_deinit(&profile->nodes);
	dictionary_deinit(&profile->leaves);
	free(profile->by_process.items);
	free(profile);
}

static void add_weights(int64_t *sums, const int64_t *parts)
{
	for (size_t weight = 0; weight < WEIGHT_COUNT; weight++)
		measure_add(&sums[weight], parts[weight]);
}

static void *intern(struct dictionary *dictionary, const void *key, size_t key_size, size_t size)
{
	return dictionary_find(dictionary, key, key_size)
		       ?: dictionary_add(dictionary, key, key_size, size);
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

static struct process_ids *ids_of(struct profile *profile, int64_t process)
{
	while (profile->by_process.count <= (size_t)process)
		(void)ARRAY_PUSH(profile->by_process);
	return &profile->by_process.items[process];
}

static struct profile_node *node_of(struct profile *profile, int64_t process, int64_t stack)
{
	return stack > 0 ? ids_of(profile, process)->stacks.items[stack - 1] : &profile->root;
}

static void take_frame(struct profile *profile, const struct frame *frame)
{
	struct process_ids *ids = ids_of(profile, frame->process);

	*ARRAY_PUSH(ids->frames) = intern_method(profile, frame);
}

static void take_stack(struct profile *profile, const struct stack *stack)
{
	struct process_ids *ids = ids_of(profile, stack->process);
	struct profile_node *node =
		intern_node(profile, node_of(profile, stack->process, stack->caller),
			    ids->frames.items[stack->frame - 1], stack->line);

	*ARRAY_PUSH(ids->stacks) = node;
}

static void take_sample(struct profile *profile, const struct sample *sample)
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
	int64_t weights[WEIGHT_COUNT] = { 0 };

	if (sample->type == SAMPLE_PAUSE) {
		weights[WEIGHT_GC_NS] = sample->weight;
	} else {
		weights[WEIGHT_SAMPLES] = sample->count;
		weights[WEIGHT_CPU_NS] = sample->weight;
	}
	if (row != ROW_LINES) {
		CLEANUP_FREE char *name = must_format("[%s]", profile_row_name(row));
		struct frame frame = { .type = FRAME_RUNTIME, .name = name };

		node = intern_node(profile, node, intern_method(profile, &frame), UNMEASURED);
		node->charged_to = NULL;
	} else if (!node->charged_to) {
		row = ROW_NO_LINE;
	}
	add_weights(node->self, weights);
	add_weights(profile->rows[row], weights);
}

static void take_text(struct profile *profile, const struct source_text *source)
{
	struct profile_file *file = intern_file(profile, source->file);

	if (!file->text)
		file->text = must_strdup(source->text);
}

static void take_event(void *self, struct event event)
{
	if (event.type == EVENT_FRAME)
		take_frame(self, event.frame);
	else if (event.type == EVENT_STACK)
		take_stack(self, event.stack);
	else if (event.type == EVENT_SAMPLE)
		take_sample(self, event.sample);
	else if (event.type == EVENT_SOURCE_TEXT)
		take_text(self, event.source_text);
}

struct sink profile_sink(struct profile *profile)
{
	return (struct sink){ .accept = take_event, .self = profile };
}

static void charge_self(struct profile *profile, const struct profile_node *node)
{
	struct profile_line *line = node->charged_to->line;

	add_weights(line->charge.self, node->self);
	add_weights(line->file->charge.self, node->self);
	add_weights(node->charged_to->method->charge.self, node->self);
	if (node->method->type != FRAME_RUNTIME)
		return;

	const void *key[] = { line, node->method };
	struct profile_leaf *leaf = intern(&profile->leaves, key, sizeof(key), sizeof(*leaf));
	if (!leaf->method) {
		leaf->method = node->method;
		*ARRAY_PUSH(line->leaves) = leaf;
	}
	add_weights(leaf->self, node->self);
}

/* Only the outermost call counts, since its total holds those of the calls within. */
static void pass_through(const struct profile_node *node, bool entering)
{
	struct charge *charges[] = { &node->method->charge, node->line ? &node->line->charge : NULL,
				     node->line ? &node->line->file->charge : NULL };

	for (size_t i = 0; i < ARRAY_SIZE(charges) && charges[i]; i++) {
		if (!entering)
			charges[i]->open_calls--;
		else if (!charges[i]->open_calls++)
			add_weights(charges[i]->total, node->total);
	}
}

/* Without recursion: a recording may hold a stack of any depth. */
static void charge_totals(const struct profile_node *root)
{
	const struct profile_node *node = root->first_callee;

	while (node) {
		pass_through(node, true);
		if (node->first_callee) {
			node = node->first_callee;
			continue;
		}
		for (; node != root; node = node->caller) {
			pass_through(node, false);
			if (node->next_sibling)
				break;
		}
		node = node->next_sibling;
	}
}

static int compare_numbers(const void *a, const void *b)
{
	const struct profile_line *const *left = a, *const *right = b;

	return ((*left)->number > (*right)->number) - ((*left)->number < (*right)->number);
}

void profile_finish(struct profile *profile)
{
	/* Callees came after their callers, so backwards each is whole before it is passed up. */
	for (size_t i = profile->nodes.values.count; i--;) {
		struct profile_node *node = profile->nodes.values.items[i];

		add_weights(node->total, node->self);
		add_weights(node->caller->total, node->total);
		if (node->charged_to)
			charge_self(profile, node);
	}
	add_weights(profile->root.total, profile->root.self);
	charge_totals(&profile->root);
	ARRAY_FOR_EACH(value, profile->parts[PROFILE_FILES].values) {
		struct profile_file *file = *value;

		if (file->lines.count)
			qsort(file->lines.items, file->lines.count, sizeof(*file->lines.items),
			      compare_numbers);
	}
}

const struct profile_node *profile_root(const struct profile *profile)
{
	return &profile->root;
}

int64_t profile_row(const struct profile *profile, enum profile_row row, enum weight weight)
{
	return profile->rows[row][weight];
}

const char *profile_row_name(enum profile_row row)
{
	static const char *const names[ROW_COUNT] = {
		[ROW_LINES] = "source lines",
		[ROW_NO_LINE] = "no source line",
		[ROW_GC] = "garbage collection",
		[ROW_JIT] = "JIT compilation",
		[ROW_NATIVE] = "native code",
		[ROW_FAILED] = "failed stack walks",
		[ROW_INTERPRETED] = "interpreted by JRuby",
	};

	return names[row];
}

static int compare_charges(const void *a, const void *b, void *context)
{
	const struct charge *left = *(const void *const *)a, *right = *(const void *const *)b;
	struct profile_order order = *(struct profile_order *)context;

	for (int round = 0; round < 2; round++, order.total = !order.total)
		if (charge_amount(left, order) != charge_amount(right, order))
			return charge_amount(left, order) < charge_amount(right, order) ? 1 : -1;
	return (left->serial > right->serial) - (left->serial < right->serial);
}

struct ranking profile_rank(const struct profile *profile, enum profile_part part,
			    struct profile_order order)
{
	const struct dictionary *all = &profile->parts[part];
	struct ranking ranking = { .items = must_calloc(all->values.count + 1, sizeof(void *)) };

	ARRAY_FOR_EACH(value, all->values)
		if (((const struct charge *)*value)->total[order.weight])
			ranking.items[ranking.count++] = *value;
	qsort_r(ranking.items, ranking.count, sizeof(void *), compare_charges, &order);
	return ranking;
}
