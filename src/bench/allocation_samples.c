#include "bench/allocation_samples.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/profile/profile.h"
#include "base/dictionary.h"
#include "base/file.h"
#include "base/text.h"
#include "wire/hash.h"

#define LARGEST_SOURCE (16 << 20)

static const enum weight_type weights[ALLOCATED_COUNT] = { WEIGHT_TYPE_OBJECTS, WEIGHT_TYPE_BYTES };

struct allocation_samples {
	struct profile *profile;
	ARRAY(int64_t) pids; /* By process id. */
	ARRAY(struct sample) held; /* Without their labels. */
	bool incomplete[ALLOCATED_COUNT];
};

struct allocation_samples *allocation_samples_create(void)
{
	struct allocation_samples *samples = must_calloc(1, sizeof(*samples));

	samples->profile = profile_create();
	return samples;
}

void allocation_samples_destroy(struct allocation_samples *samples)
{
	if (!samples)
		return;
	profile_destroy(samples->profile);
	free(samples->pids.items);
	free(samples->held.items);
	free(samples);
}

static void take_note(struct allocation_samples *samples, const char *code)
{
	bool both = text_equal(code, "sampling_stopped");

	samples->incomplete[ALLOCATED_OBJECTS] |= both || text_equal(code, "objects_stopped") ||
						  text_equal(code, "objects_not_sampled");
	samples->incomplete[ALLOCATED_BYTES] |= both || text_equal(code, "bytes_not_sampled");
}

static void take_process(struct allocation_samples *samples, const struct process *process)
{
	*ARRAY_AT(samples->pids, (size_t)process->id) = process->pid;
	for (enum allocated what = 0; what < ALLOCATED_COUNT; what++)
		samples->incomplete[what] |= process->dropped_events > 0;
}

static void take_sample(struct allocation_samples *samples, struct sample sample)
{
	sample.label = NULL;
	if (sample.weight_type == WEIGHT_TYPE_OBJECTS || sample.weight_type == WEIGHT_TYPE_BYTES)
		*ARRAY_PUSH(samples->held) = sample;
}

static void take_event(void *self, struct event event)
{
	struct allocation_samples *samples = self;

	if (event.type == EVENT_PROCESS)
		take_process(samples, event.process);
	else if (event.type == EVENT_NOTE)
		take_note(samples, event.note->code);
	else if (event.type == EVENT_FRAME || event.type == EVENT_STACK)
		sink_send(profile_sink(samples->profile), event.type, event.any);
	else if (event.type == EVENT_SAMPLE)
		take_sample(samples, *event.sample);
}

struct sink allocation_samples_sink(struct allocation_samples *samples)
{
	return (struct sink){ .accept = take_event, .self = samples };
}

/* A hash of each line's text, without its indentation. Empty if the file cannot be read. */
struct line_hashes {
	uint64_t *items;
	size_t count, capacity;
};

static struct line_hashes hash_lines(const char *path)
{
	struct line_hashes hashes = { 0 };
	CLEANUP_FREE char *text = NULL;

	if (!file_is_stream(path))
		error_free(file_read(path, LARGEST_SOURCE, &text, NULL));
	for (char *rest = text; rest;) {
		const char *line = strsep(&rest, "\n");

		line += strspn(line, " \t");
		*ARRAY_PUSH(hashes) = hash_bytes(HASH_SEED, line, strcspn(line, "\r"));
	}
	return hashes;
}

/* The file's name, the method and the line's text; or its number, where the text is unknown. */
static char *key_of(const struct profile_line *line, const struct line_hashes *hashes)
{
	const char *slash = strrchr(line->file->name, '/');
	const char *name = slash ? slash + 1 : line->file->name;
	size_t index = (size_t)line->number - 1;
	uint64_t hash = hash_bytes(HASH_SEED, name, strlen(name));

	hash = hash_bytes(hash, line->method->name, strlen(line->method->name));
	return must_format("%016" PRIx64,
			   hash_word(hash, index < hashes->count ? hashes->items[index] : index));
}

static void add_file(const struct profile_file *file, double iterations,
		     struct allocation_lines *lines)
{
	struct line_hashes hashes = hash_lines(file->name);

	ARRAY_FOR_EACH(each, file->lines) {
		const struct profile_line *line = *each;
		const struct amount *self = line->charge.self;

		if (!self[WEIGHT_TYPE_OBJECTS].weight && !self[WEIGHT_TYPE_BYTES].weight)
			continue;

		struct allocation_line *kept = ARRAY_PUSH(lines->lines);
		kept->file = must_strdup(file->name);
		kept->method = must_strdup(line->method->name);
		kept->number = line->number;
		kept->key = key_of(line, &hashes);
		for (enum allocated what = 0; what < ALLOCATED_COUNT; what++)
			kept->amounts[what] = (double)self[weights[what]].weight / iterations;
	}
	free(hashes.items);
}

void allocation_samples_finish(struct allocation_samples *samples, struct measured_scope scope,
			       struct allocation_lines *lines)
{
	/* Any program allocates while it starts, so without a sample nothing was sampling. */
	if (!samples->held.count)
		return;
	ARRAY_FOR_EACH(sample, samples->held)
		if (measured_scope_has(scope, samples->pids.items[sample->process],
				       sample->start_ns))
			sink_send(profile_sink(samples->profile), EVENT_SAMPLE, sample);
	profile_finish(samples->profile);

	for (enum allocated what = 0; what < ALLOCATED_COUNT; what++) {
		struct ranking files =
			profile_rank(samples->profile, PROFILE_FILES,
				     (struct profile_order){ .weight = weights[what] });

		lines->sampled[what] = !samples->incomplete[what];
		for (size_t i = 0; i < files.count; i++) {
			const struct profile_file *file = files.items[i];

			/* A file with objects was added in the first pass. */
			if (what == ALLOCATED_OBJECTS ||
			    !file->charge.total[WEIGHT_TYPE_OBJECTS].weight)
				add_file(file, scope.pid ? (double)scope.span_count : 1, lines);
		}
		free((void *)files.items);
	}
}
