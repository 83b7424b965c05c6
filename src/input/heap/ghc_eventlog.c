/* Reads the heap samples that `+RTS -l` with `-hT` or another -h flag puts into an eventlog. */
#include <stdlib.h>

#include "input/heap/formats.h"
#include "logs/ghc/eventlog_stream.h"

enum {
	EVENT_PROGRAM_ARGS = 30,
	EVENT_COST_CENTRE = 161,
	EVENT_SAMPLE_BEGIN = 162,
	EVENT_SAMPLE_COST_CENTRE = 163,
	EVENT_SAMPLE_STRING = 164,
	EVENT_SAMPLE_END = 165,
	EVENT_BIOGRAPHY_SAMPLE_BEGIN = 166,
};

struct profile {
	struct heap_bands *bands;
	struct dictionary cost_centres; /* From the number to the name. */
	int64_t sample_ns, bad_events;
};

/* NULL if no NUL ends it. */
static const char *take_text(struct cursor *in)
{
	const char *text = (const char *)in->at;

	return cursor_skip(in, strnlen(text, in->left) + 1) ? text : NULL;
}

static bool define_cost_centre(struct profile *profile, struct cursor in)
{
	const char *label, *module;
	uint64_t number;

	if (!cursor_big_endian(&in, 4, &number) || !(label = take_text(&in)) ||
	    !(module = take_text(&in)))
		return false;
	if (dictionary_find(&profile->cost_centres, &number, sizeof(number)))
		return true;

	CLEANUP_FREE char *name = must_format("%.200s.%.200s", module, label);
	memcpy(dictionary_add(&profile->cost_centres, &number, sizeof(number), strlen(name) + 1),
	       name, strlen(name) + 1);
	return true;
}

/* Innermost first, as in a .hp file. NULL if the event is too short. */
static char *stack_name(const struct profile *profile, struct cursor in)
{
	CLEANUP_FREE char *name = NULL;
	uint64_t depth, number;

	if (!cursor_big_endian(&in, 1, &depth))
		return NULL;
	for (; depth; depth--) {
		if (!cursor_big_endian(&in, 4, &number))
			return NULL;

		CLEANUP_FREE char *inner = name;
		const char *centre =
			dictionary_find(&profile->cost_centres, &number, sizeof(number));
		name = must_format("%s%s%s", inner ?: "", inner ? "/" : "", centre ?: "?");
	}
	return name ? TAKE(name) : must_strdup("MAIN");
}

static bool add_band(struct profile *profile, struct eventlog_event event)
{
	struct cursor in = event.payload;
	uint64_t bytes;

	if (!measured(profile->sample_ns) || !cursor_skip(&in, 1) ||
	    !cursor_big_endian(&in, 8, &bytes) || bytes > MEASURE_MAX)
		return false;

	CLEANUP_FREE char *name = event.type == EVENT_SAMPLE_STRING ? must_strdup(take_text(&in))
								    : stack_name(profile, in);
	if (name)
		heap_bands_add(profile->bands, name, (int64_t)bytes);
	return name != NULL;
}

/* Older versions of GHC do not mark a sample's end. */
static void begin_sample(struct profile *profile, int64_t time_ns)
{
	heap_bands_end_sample(profile->bands, profile->sample_ns);
	profile->sample_ns = time_ns;
}

static bool take_event(struct profile *profile, struct eventlog_event event)
{
	uint64_t time;

	switch (event.type) {
	case EVENT_PROGRAM_ARGS:
		if (!profile->bands->description && cursor_skip(&event.payload, 4))
			profile->bands->description = must_strdup(take_text(&event.payload));
		return true;
	case EVENT_COST_CENTRE:
		return define_cost_centre(profile, event.payload);
	case EVENT_SAMPLE_BEGIN:
		begin_sample(profile, event.time_ns);
		return true;
	case EVENT_BIOGRAPHY_SAMPLE_BEGIN: /* Written at exit, each with its own time. */
		if (!cursor_skip(&event.payload, 8) ||
		    !cursor_big_endian(&event.payload, 8, &time) || time > MEASURE_MAX)
			return false;
		begin_sample(profile, (int64_t)time);
		return true;
	case EVENT_SAMPLE_COST_CENTRE:
	case EVENT_SAMPLE_STRING:
		return add_band(profile, event);
	case EVENT_SAMPLE_END:
		begin_sample(profile, UNMEASURED);
		return true;
	default:
		return true;
	}
}

static void on_event(void *context, struct eventlog_event event)
{
	struct profile *profile = context;

	profile->bad_events += !take_event(profile, event);
}

static struct error *read_profile(struct byte_source *source, struct heap_receiver receiver)
{
	struct profile profile = { .bands = receiver.bands, .sample_ns = UNMEASURED };
	struct strings *notes = &receiver.bands->notes;
	enum eventlog_ending ending;
	struct error *err =
		eventlog_stream(byte_source_reader(source), on_event, &profile, &ending);

	dictionary_deinit(&profile.cost_centres);
	if (err)
		return err;
	if (ending == EVENTLOG_WHOLE)
		begin_sample(&profile, UNMEASURED);
	else
		strings_take(notes,
			     must_format("The eventlog is %s. The samples before that are shown.",
					 ending == EVENTLOG_CUT ? "cut off" : "damaged"));
	if (profile.bad_events)
		strings_take(notes, must_format("Events that could not be read: %lld.",
						(long long)profile.bad_events));
	if (!receiver.bands->samples)
		return error_new(
			"it has no complete heap sample; run the program with `+RTS -l -hT`");
	return NULL;
}

const struct heap_format ghc_heap_eventlog_format = { EVENTLOG_MAGIC, read_profile };
