/*
 * -XX:+PrintGC and -XX:+PrintGCDetails, up to JDK 8. A pause is a bracket that may span lines and
 * hold others, each with a time of its own; the outermost one's is the pause's. Messages from
 * concurrent threads land anywhere in it.
 */
#include "logs/formats.h"
#include "logs/jvm/graalvm.h"
#include "logs/jvm/jdk8_line.h"

#define ADVICE "-XX:+PrintGCDetails -XX:+PrintGCTimeStamps"

struct jdk8 {
	struct jvm_tracker tracker;
	struct jvm_event pause;
	int64_t depth; /* Of brackets, in `pause`. */
	int64_t opened_on_line; /* How many of those this line opened. */
	bool awaits_sizes; /* `pause` has ended, but G1 gives its sizes some lines later. */
	bool may_hold_scavenge;
	bool rotated; /* The next header is a repeat. */
	/* A later header starts a run only if what follows it is no copy of what came before. */
	bool has_next_header;
	char next_version[JVM_NAME_SIZE];
	const char *next_collector;
	bool in_repeat, after_heap_title, saw_summary;
	char open_line[256]; /* It may have been wrapped, which only the next line can show. */
	char line_end[32]; /* Of the previous line, if a pause was open there. */
};

static void send_pause(struct jdk8 *state)
{
	if (!state->awaits_sizes)
		return;
	state->awaits_sizes = false;
	jvm_pause(&state->tracker, &state->pause);
	if (!strcmp(state->pause.name, "Cleanup"))
		jvm_end_cycle(&state->tracker, &state->pause, true);
}

static void end_pause(struct log *log, struct jdk8 *state)
{
	send_pause(state);
	if (state->depth)
		log_not_understood(log);
	state->depth = state->opened_on_line = 0;
}

static void enter_run(struct log *log, struct jdk8 *state, struct jvm_stamp stamp)
{
	send_pause(state);
	jvm_enter_run(&state->tracker, log, stamp, ADVICE);
	/* The header has no stamp of its own, so the first stamp after it sets the run's start. */
	if (state->tracker.has_header)
		jvm_saw_header(&state->tracker, stamp);
}

/* The event's time is `earlier_ns` before the stamp in front of its bracket. */
static struct jvm_event begin_event(struct log *log, struct jdk8 *state, const char *line,
				    const char *bracket, int64_t earlier_ns)
{
	struct jvm_event event = jvm_event_new(UNMEASURED);
	struct jvm_stamp stamp = jdk8_stamp_before(line, bracket, &event.number);

	enter_run(log, state, stamp);
	state->tracker.saw_gc = true;
	event.start_ns = jvm_time_before(&state->tracker, stamp, earlier_ns);
	return event;
}

static void begin_pause(struct log *log, struct jdk8 *state, const char *line, const char *at)
{
	end_pause(log, state);
	state->pause = begin_event(log, state, line, at, 0);
	state->may_hold_scavenge = false;
	jvm_set_name(state->pause.name, jvm_starts_with(at, "[Full")         ? "Full"
					: jvm_starts_with(at, "[GC remark")  ? "Remark"
					: jvm_starts_with(at, "[GC cleanup") ? "Cleanup"
									     : "Young");
	jvm_find_cause(at, at + 1 + strcspn(at + 1, "[],:0"), state->pause.cause);
	if (is_digit(state->pause.cause[0]))
		state->pause.cause[0] = '\0';
}

/* What a pause is often shows only in what comes inside it. */
static void refine_pause(struct jdk8 *state, const char *at)
{
	static const char *const signs[][2] = {
		{ "(mixed)", "Mixed" },
		{ "(partial)", "Mixed" },
		{ "(CMS Initial Mark)", "Initial Mark" },
		{ "[1 CMS-initial-mark", "Initial Mark" },
		{ "(CMS Final Remark)", "Remark" },
		{ "[YG occupancy", "Remark" },
		{ "[Tenured", "Full" },
		{ "[CMS", "Full" },
	};

	if (jvm_starts_with(at, "(to-space "))
		state->pause.failure = "To-space exhausted";
	state->pause.starts_marking |= jvm_starts_with(at, "(initial-mark)");
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (jvm_starts_with(at, signs[i][0]) && !strcmp(state->pause.name, "Young")) {
			jvm_set_name(state->pause.name, signs[i][1]);
			state->may_hold_scavenge = !strcmp(signs[i][1], "Remark");
		}
	}
}

/* A bracket that holds no others, stamped at its end. Returns its last character. */
static const char *parse_message(struct log *log, struct jdk8 *state, const char *line,
				 const char *at)
{
	const char *end = at + 1 + strcspn(at + 1, "[]"), *name = at + 1;
	int64_t wall_ns = *end == ']' ? jdk8_duration_before(line, end) : UNMEASURED;
	struct jvm_event event = begin_event(log, state, line, at, measure_max(wall_ns, 0));
	bool is_pause = scan_text(&name, "Pause ");

	scan_text(&name, "GC ");
	const char *name_end = name + strcspn(name, "0123456789,:[]"), *sizes = name_end;
	jvm_scan_sizes(&sizes, &event.sizes);
	jdk8_skip_back(name, &name_end, "-end");
	jvm_copy_name(event.name, name, name_end);
	event.wall_ns = wall_ns;

	if (!strcmp(event.name, "concurrent-mark-start")) {
		jvm_begin_marking(&state->tracker, &event);
	} else if (!strcmp(event.name, "concurrent-mark-abort")) {
		state->tracker.major.aborted = true;
		jvm_end_cycle(&state->tracker, &event, true);
	} else if (measured(wall_ns) && !is_pause) {
		jvm_phase(&state->tracker, &event);
		if (!strcmp(event.name, "CMS-concurrent-reset"))
			jvm_end_cycle(&state->tracker, &event, true);
	} else if (is_pause && !jvm_starts_with(name_end, ", start") &&
		   !(measured(wall_ns) && jvm_pause(&state->tracker, &event))) {
		log_not_understood(log);
	}
	return *end == ']' ? end : end - 1;
}

static void open_bracket(struct log *log, struct jdk8 *state, const char *line, const char *at)
{
	const char *times = at;

	if (state->awaits_sizes && scan_text(&times, "[Times: user="))
		state->pause.cpu_ns = jvm_cpu_time(times);
	if (jdk8_opens_pause(line, at)) {
		if (state->depth == 1 && state->may_hold_scavenge)
			state->may_hold_scavenge = false;
		else
			begin_pause(log, state, line, at);
	} else if (state->depth && !jvm_starts_with(at, "[0x")) { /* Such a range ends in ")". */
		refine_pause(state, at);
	} else {
		return;
	}
	state->depth++;
	state->opened_on_line++;
}

/* Wrapping can put the start of a duration on the previous line. */
static int64_t duration_before(const struct jdk8 *state, const char *line, const char *at)
{
	int64_t wall_ns = jdk8_duration_before(line, at);
	char joined[2 * sizeof(state->line_end) + 1];

	for (int spaces = 0; spaces <= 1; spaces++) {
		if (measured(wall_ns) || (size_t)(at - line) >= sizeof(state->line_end))
			break;
		int length = snprintf(joined, sizeof(joined), "%s%s%.*s", state->line_end,
				      spaces ? " " : "", (int)(at - line), line);
		wall_ns = jdk8_duration_before(joined, joined + length);
	}
	return wall_ns;
}

static void close_bracket(struct jdk8 *state, const char *line, const char *at)
{
	int64_t wall_ns = duration_before(state, line, at);
	bool is_ours = state->opened_on_line || jdk8_skip_back(line, &(const char *){ at }, "K)") ||
		       jdk8_skip_back(line, &(const char *){ at }, "secs") ||
		       (at - line < 4 && state->line_end[0]);

	/* The outermost bracket ends in a time. Of the others, some may be the program's. */
	if (!measured(wall_ns) && (!is_ours || state->depth == 1))
		return;
	state->opened_on_line -= state->opened_on_line > 0;
	if (--state->depth)
		return;
	state->pause.wall_ns = wall_ns;
	state->awaits_sizes = true;
}

static void parse_brackets(struct log *log, struct jdk8 *state, const char *line)
{
	state->opened_on_line = 0;
	for (const char *at = line; *at; at++) {
		if (*at == '[' && jdk8_opens_message(at))
			at = parse_message(log, state, line, at);
		else if (*at == '[')
			open_bracket(log, state, line, at);
		else if (*at == ']' && state->depth)
			close_bracket(state, line, at);
		else if (*at == '(' && state->depth == 1)
			refine_pause(state, at);
		else if (state->depth == 1 && is_digit(*at) && (at == line || at[-1] == ' '))
			jvm_scan_sizes(&(const char *){ at }, &state->pause.sizes);
	}
}

static void parse_safepoint(struct log *log, struct jdk8 *state, const char *line, const char *at)
{
	struct jvm_safepoint safepoint;
	struct jvm_stamp stamp = jdk8_stamp_before(line, at, &(int64_t){ 0 });

	if (!jvm_scan_safepoint(at, &safepoint)) {
		log_not_understood(log);
		return;
	}
	enter_run(log, state, stamp);
	jvm_safepoint(&state->tracker, &safepoint, stamp);
}

static void apply_header(struct log *log, struct jdk8 *state)
{
	if (!state->has_next_header)
		return;
	end_pause(log, state);
	if (!state->rotated)
		jvm_end_run(&state->tracker);
	jvm_enter_run(&state->tracker, log, JVM_NO_STAMP, ADVICE);
	state->tracker.has_header |= !state->rotated;
	state->tracker.logs_collections = state->tracker.has_header;
	state->rotated = state->has_next_header = false;
	if (state->next_version[0])
		jvm_set_version(&state->tracker, state->next_version,
				state->next_version + strlen(state->next_version));
	if (state->next_collector)
		jvm_set_collector(&state->tracker, state->next_collector);
}

static void parse_header(struct log *log, struct jdk8 *state, const char *text)
{
	const char *version = strstr(text, " (1.");
	struct log_record record = log_record_new(RECORD_HEADER, text);

	record.begins_run = !state->rotated;
	log_is_repeat(log, &record);
	apply_header(log, state);
	state->has_next_header = true;
	state->next_collector = NULL;
	version = version ? version + strlen(" (") : "";
	jvm_copy_name(state->next_version, version, version + strcspn(version, "-)"));
}

static void parse_flags(struct jdk8 *state, const char *text)
{
	static const char *const collectors[][2] = {
		{ "+UseG1GC", "G1" },
		{ "+UseSerialGC", "Serial" },
		{ "+UseParallel", "Parallel" },
		{ "+UseConcMarkSweepGC", "CMS" },
		{ "+UseShenandoahGC", "Shenandoah" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		if (strstr(text, collectors[i][0]))
			state->next_collector = collectors[i][1];
}

static void parse_events(struct log *log, struct jdk8 *state, struct line line)
{
	const char *stopped = strstr(line.text, JVM_STOPPED_WORDS);
	size_t kept = (size_t)measure_min((int64_t)line.length, sizeof(state->line_end) - 1);

	if (!jdk8_is_histogram_row(line.text))
		parse_brackets(log, state, line.text);
	memcpy(state->line_end, line.text + line.length - kept, kept);
	state->line_end[state->depth ? kept : 0] = '\0';
	/* Unified logging has the same words, after its decorators. */
	if (stopped &&
	    !(*line.text == '[' && jdk8_skip_back(line.text, &(const char *){ stopped }, "] ") &&
	      !strstr(line.text, " secs]")))
		parse_safepoint(log, state, line.text, stopped);
}

static void parse_record(struct log *log, struct jdk8 *state, struct line line,
			 struct log_record *record)
{
	state->in_repeat = log_is_repeat(log, record);
	if (state->in_repeat) {
		state->has_next_header = state->rotated = false;
		return;
	}
	apply_header(log, state);
	parse_events(log, state, line);
}

static bool parse_header_line(struct log *log, struct jdk8 *state, const char *text)
{
	if (jdk8_is_header(text))
		parse_header(log, state, text);
	else if (jdk8_announces_rotation(text))
		state->rotated = true;
	else if (jvm_starts_with(text, "CommandLine flags: "))
		parse_flags(state, text);
	else
		return false;
	return true;
}

static bool parse_whole_line(struct log *log, struct jdk8 *state, struct line line)
{
	const char *heap =
		jvm_starts_with(line.text, "[Eden: ") ? strstr(line.text, " Heap: ") : NULL;
	bool in_pause = state->depth, is_header = parse_header_line(log, state, line.text);
	struct log_record record;

	state->saw_summary |= state->after_heap_title && jdk8_recognises(line);
	state->after_heap_title = !strcmp(line.text, "Heap");
	if (heap && scan_text(&heap, " Heap: ")) {
		if (state->awaits_sizes && !state->in_repeat)
			jvm_scan_sizes(&heap, &state->pause.sizes);
	} else if (jdk8_find_record(line, &record)) {
		parse_record(log, state, line, &record);
	} else if (is_header) {
		return true;
	} else if (state->in_repeat && !in_pause) {
		return log_line_is_gc_like(line) && strstr(line.text, " secs]");
	} else if (!graalvm_is_old_pause(line.text)) {
		if (strstr(line.text, "[GC") || strstr(line.text, "[Full GC"))
			apply_header(log, state);
		parse_events(log, state, line);
		return (in_pause || state->depth) && strstr(line.text, " secs]");
	} else {
		return false;
	}
	return true;
}

/* Returns whether the next line was the rest of it. */
static bool parse_open_line(struct log *log, struct jdk8 *state, const char *next)
{
	bool goes_on = jdk8_continues_wrapped(state->open_line, next);
	CLEANUP_FREE char *text =
		must_format("%s%s%s", state->open_line, goes_on ? " " : "", goes_on ? next : "");

	state->open_line[0] = '\0';
	parse_whole_line(log, state, (struct line){ .text = text, .length = strlen(text) });
	return goes_on;
}

static bool parse_line(struct log *log, void *context, struct line line)
{
	struct jdk8 *state = context;

	if (state->open_line[0] && parse_open_line(log, state, line.text))
		return true;
	if (line.length >= sizeof(state->open_line) || !jdk8_may_be_wrapped(line))
		return parse_whole_line(log, state, line);
	memcpy(state->open_line, line.text, line.length + 1);
	return true;
}

static void finish(struct log *log, void *context)
{
	struct jdk8 *state = context;

	if (state->open_line[0])
		parse_open_line(log, state, "");
	apply_header(log, state);
	end_pause(log, state);
	if (jvm_enter_run(&state->tracker, log, JVM_NO_STAMP, ADVICE))
		state->tracker.has_header = state->saw_summary;
	state->tracker.logs_collections = state->tracker.has_header;
	jvm_end_run(&state->tracker);
}

const struct log_format jvm8_format = {
	.name = "JDK 8 log",
	.description = "a JVM's -XX:+PrintGC or -XX:+PrintGCDetails (JDK 8 and earlier)",
	.state_size = sizeof(struct jdk8),
	.find_record = jdk8_find_record,
	.recognises = jdk8_recognises,
	.shows_order = jdk8_shows_order,
	.parse_line = parse_line,
	.finish = finish,
};
