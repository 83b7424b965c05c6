/* Unified logging (-Xlog:gc), from JDK 9 on. A line's stamp is the end of what it reports. */
#include <inttypes.h>

#include "logs/formats.h"
#include "logs/jvm/unified_line.h"

#define ADVICE "-Xlog:gc*"

/* A young pause can hold full collections, or begin a cycle, and these take later ids. */
#define MOST_IDS_IN_A_PAUSE 3
#define SHORTEST_JOINED_MESSAGES 48
#define LONGEST_JOINED_MESSAGE 1024

struct unified {
	struct jvm_tracker tracker;
	bool decorated, in_new_file;
	size_t message_column;
	int64_t highest_number;
	int64_t header_pid_or_thread;
	int64_t full_number, full_ns; /* Of the last pause, if that was a full collection. */
	int64_t exhausted_number; /* Of the last collection that logged "To-space exhausted". */
	char operation[JVM_NAME_SIZE]; /* Before JDK 13, a safepoint's has a line of its own. */
};

static void enter_run(struct log *log, struct unified *state, const struct decorators *decorators)
{
	if (jvm_enter_run(&state->tracker, log, decorators->stamp, ADVICE)) {
		state->highest_number = state->full_number = UNMEASURED;
		state->header_pid_or_thread = state->exhausted_number = UNMEASURED;
	}
	state->decorated = decorators->any;
	if (measured(decorators->pid))
		state->tracker.run.process.pid = decorators->pid;
}

/* Two outputs may differ in their decorators. Their headers then tie the uptime to the date. */
static bool is_repeat(struct log *log, struct unified *state, struct log_record *record)
{
	if (!log_is_repeat(log, record))
		return false;
	if (state->tracker.running && !state->tracker.saw_pause &&
	    measured(measure_difference(record->unix_ns, record->clock_ns)))
		state->tracker.run.process.epoch_ns = record->unix_ns - record->clock_ns;
	return true;
}

/*
 * Serial and CMS can run a full collection inside a young one, which then ends last, under the
 * lower id, with a time that includes the other's.
 */
static bool encloses_full(const struct unified *state, const struct jvm_event *pause)
{
	return pause->number + 1 == state->full_number && pause->wall_ns >= state->full_ns &&
	       jvm_starts_with(pause->name, "Young");
}

/* Ids go back only for a cycle that is still open, unless the JVM was started again. */
static bool shows_restart(struct unified *state, const struct jvm_event *event)
{
	if (!state->tracker.running || encloses_full(state, event))
		return false;
	if (jvm_starts_with(event->name, "Young") &&
	    event->number + MOST_IDS_IN_A_PAUSE < state->highest_number)
		return true;
	return !event->number && state->highest_number > 0 && !jvm_find_cycle(&state->tracker, 0);
}

/*
 * Whether the event's id is the highest given out so far. That is not known of a line from a long
 * cycle: higher ids may have been given out before the log began.
 */
static bool has_newest_number(const struct jvm_event *event)
{
	static const char *const names[] = {
		"Young", "Full", "Mixed", "Init Mark", "Garbage Collection", "Minor Collection"
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (jvm_starts_with(event->name, names[i]))
			return true;
	return jvm_starts_with(event->name, "Major Collection") &&
	       !measured(event->sizes.after_bytes);
}

static void take_number(struct unified *state, const struct decorators *decorators,
			const struct jvm_event *event)
{
	struct log_run *run = &state->tracker.run;
	int64_t number = event->number, highest = state->highest_number;

	if (number > highest) {
		if (state->in_new_file && measured(highest) && number > highest + 1)
			log_run_warn(run, "files_missing",
				     "The files skip from GC(%" PRId64 ") to GC(%" PRId64
				     "). The collections in that gap are not counted, but the run "
				     "time includes the gap.",
				     highest, number);
		state->in_new_file = false;
		state->highest_number = number;
	}
	if (!state->tracker.ids.counting && has_newest_number(event))
		gc_ids_expect_after(&state->tracker.ids, state->highest_number);
	jvm_saw_number(&state->tracker, number);
	state->tracker.saw_gc = true;
	/*
	 * A lone id may be a pid or a thread id. The header was written by another thread, so if
	 * its id is the same, it is the pid.
	 */
	if (measured(decorators->pid_or_thread) &&
	    decorators->pid_or_thread == state->header_pid_or_thread)
		run->process.pid = decorators->pid_or_thread;
}

static bool take_pause(struct unified *state, struct jvm_event *pause)
{
	if (encloses_full(state, pause)) {
		pause->wall_ns -= state->full_ns;
		pause->sizes = JVM_NO_SIZES;
		pause->encloses_last = true;
	}
	pause->starts_marking = jvm_starts_with(pause->name, "Young (Concurrent Start)") ||
				jvm_starts_with(pause->name, "Initial Mark (");
	if (pause->number == state->exhausted_number)
		pause->failure = "To-space exhausted";
	state->full_number = jvm_starts_with(pause->name, "Full") ? pause->number : UNMEASURED;
	state->full_ns = pause->wall_ns;
	return jvm_pause(&state->tracker, pause);
}

static void take_phase(struct jvm_tracker *tracker, const struct decorators *decorators,
		       const struct jvm_event *phase)
{
	struct jvm_cycle *cycle = jvm_find_cycle(tracker, phase->number);

	if (cycle && !strcmp(phase->name, "Concurrent Mark Abort"))
		cycle->aborted = true;
	if (measured(phase->wall_ns) && !(cycle && cycle->logged_whole) &&
	    !jvm_starts_with(decorators->tags, "gc,marking"))
		jvm_phase(tracker, phase);
}

static void take_g1_cycle(struct jvm_tracker *tracker, struct jvm_event *event)
{
	struct jvm_cycle *cycle = jvm_find_cycle(tracker, event->number);

	if (!measured(event->wall_ns)) {
		if (!cycle)
			jvm_begin_marking(tracker, event)->logged_whole = true;
		return;
	}
	if (cycle && !cycle->cause[0])
		strcpy(cycle->cause, JVM_MARKING_CYCLE);
	if (cycle && cycle->logged_whole && !cycle->cleaned_up)
		cycle->aborted = true;
	if (!cycle || !cycle->has_phases)
		jvm_phase(tracker, event);
	jvm_end_cycle(tracker, event, true);
}

static void take_z_cycle(struct jvm_tracker *tracker, struct jvm_event *event)
{
	bool aborted = strstr(event->name, ") Aborted");
	bool ended = aborted || measured(event->sizes.after_bytes);

	event->kind = jvm_starts_with(event->name, "Minor") ? GC_KIND_MINOR : GC_KIND_MAJOR;
	if (!jvm_find_cycle(tracker, event->number)) {
		struct jvm_cycle *cycle = jvm_begin_cycle(tracker, event);

		if (ended)
			cycle->collection.start_ns = UNMEASURED;
	}
	if (ended)
		jvm_end_cycle(tracker, event, !aborted);
}

/* Returns what is left of the line: files joined without a line end put another message there. */
static const char *parse_message(struct log *log, struct unified *state, struct line line,
				 const struct message *message, enum subject subject)
{
	struct jvm_tracker *tracker = &state->tracker;
	struct jvm_event event;

	jvm_event_init(&event, message->number);

	const char *text = message->text + (subject == SUBJECT_PAUSE ? strlen("Pause ") : 0);
	const char *rest, *words_end = unified_scan_figures(text, &event, &rest);
	struct decorators decorators = decorators_before(line.text, message->start);
	bool timed = measured(event.wall_ns);
	struct log_record record;

	unified_message_record(&decorators, subject, &event, text, (size_t)(words_end - text),
			       &record);
	if (decorators.verbose || is_repeat(log, state, &record))
		return rest;
	jvm_copy_name(event.name, text, words_end);
	if (subject == SUBJECT_Z_CYCLE || (subject == SUBJECT_PAUSE && timed))
		jvm_find_cause(text, words_end, event.cause);
	if (subject == SUBJECT_PAUSE && timed && strchr(text, 'F') &&
	    strstr(text, "(Evacuation Failure"))
		event.failure = "Evacuation Failure";
	if (message->generation)
		event.kind = message->generation == 'y' ? GC_KIND_MINOR : GC_KIND_MAJOR;
	if (shows_restart(state, &event))
		jvm_end_run(tracker);
	enter_run(log, state, &decorators);
	take_number(state, &decorators, &event);
	event.start_ns = jvm_time_before(tracker, decorators.stamp, timed ? event.wall_ns : 0);

	if (subject == SUBJECT_PAUSE && timed && !take_pause(state, &event))
		log_not_understood(log);
	else if (subject == SUBJECT_PAUSE && !timed &&
		 (*words_end || !jvm_starts_with(decorators.tags, "gc,start")))
		log_await_rest(log, line, line.length, *words_end);
	else if (subject == SUBJECT_PHASE)
		take_phase(tracker, &decorators, &event);
	else if (subject == SUBJECT_G1_CYCLE && (timed || (!*words_end && !line.unterminated)))
		take_g1_cycle(tracker, &event);
	else if (subject == SUBJECT_Z_CYCLE)
		take_z_cycle(tracker, &event);
	return rest;
}

static void parse_stall(struct log *log, struct unified *state, const struct decorators *decorators,
			const char *text)
{
	struct jvm_event stall = jvm_event_new(UNMEASURED);
	const char *rest;

	/* The thread's name, in parentheses, may hold any character. */
	unified_scan_figures(strrchr(text, ')') ? strrchr(text, ')') + 1 : "", &stall, &rest);
	if (!measured(stall.wall_ns)) {
		log_not_understood(log);
		return;
	}
	enter_run(log, state, decorators);
	state->tracker.saw_gc = true;
	log_run_span(&state->tracker.run, SPAN_STALL,
		     jvm_time_before(&state->tracker, decorators->stamp, stall.wall_ns),
		     stall.wall_ns, "Allocation Stall");
}

static void parse_safepoint(struct log *log, struct unified *state,
			    const struct decorators *decorators, const char *text)
{
	struct jvm_safepoint safepoint;

	if (!jvm_scan_safepoint(text, &safepoint)) {
		log_not_understood(log);
		return;
	}
	if (!safepoint.operation[0])
		memcpy(safepoint.operation, state->operation, sizeof(state->operation));
	state->operation[0] = '\0';
	enter_run(log, state, decorators);
	jvm_safepoint(&state->tracker, &safepoint, decorators->stamp);
}

static void parse_header(struct log *log, struct unified *state,
			 const struct decorators *decorators, const char *collector,
			 const char *version)
{
	struct jvm_tracker *tracker = &state->tracker;

	if (tracker->running && state->decorated && !decorators->any)
		return;
	if (tracker->saw_gc || (collector ? tracker->collector[0] : tracker->version[0]))
		jvm_end_run(tracker);
	enter_run(log, state, decorators);
	jvm_saw_header(tracker, decorators->stamp);
	gc_ids_expect_after(&tracker->ids, -1);
	state->header_pid_or_thread = decorators->pid_or_thread;
	tracker->logs_collections |= collector != NULL;
	if (collector)
		jvm_set_collector(tracker, collector);
	else
		jvm_set_version(tracker, version, version + strcspn(version, " +-"));
}

static bool parse_line_without_id(struct log *log, struct unified *state, struct line line)
{
	const char *text = decorators_skip(line.text);
	struct decorators decorators = decorators_before(line.text, text);

	if (!*decorators.tags && unified_find_text(line.text))
		decorators = decorators_before(line.text, text = unified_find_text(line.text));

	const char *rest = text;
	bool safepoint =
		jvm_starts_with(text, "Safepoint \"") || jvm_starts_with(text, JVM_STOPPED_WORDS);
	bool stall = jvm_starts_with(text, STALL_WORDS);
	const char *collector = unified_collector_named(text);
	bool header = collector || (scan_text(&rest, "Version: ") && strstr(rest, " (release)"));
	bool shows_time = jvm_starts_with(decorators.tags, "gc,heap,exit") ||
			  jvm_starts_with(decorators.tags, "gc,exit") ||
			  jvm_starts_with(decorators.tags, "safepoint");

	/* JDK 8 has the same words, after a stamp of its own. */
	if (safepoint && !decorators.any && text - line.text > 2 && text[-2] == ':' &&
	    is_digit(text[-3]))
		return false;
	if (safepoint || stall || header || shows_time) {
		struct log_record record = unified_text_record(
			&decorators, header ? RECORD_HEADER : RECORD_DETAIL, text);

		if (is_repeat(log, state, &record))
			return true;
	}
	if (safepoint) {
		parse_safepoint(log, state, &decorators, text);
	} else if (stall) {
		parse_stall(log, state, &decorators, text);
	} else if (header) {
		parse_header(log, state, &decorators, collector, rest);
	} else if (scan_text(&text, "Entering safepoint region: ")) {
		jvm_set_name(state->operation, text);
	} else if (shows_time) {
		enter_run(log, state, &decorators);
		jvm_time_before(&state->tracker, decorators.stamp, 0);
	} else if (unified_ends_in_id(line)) {
		log_await_rest(log, line, line.length, false);
	} else if (strchr(text, ')') && strstr(text, ") Pause ")) {
		log_not_understood(log);
	} else if (state->tracker.running && strstr(line.text, ",exit")) {
		heap_growth_add_exit_line(&state->tracker.growth, text);
	} else {
		return *decorators.tags && !log_line_is_gc_like(line);
	}
	return true;
}

/* Returns false for a pause of GraalVM's. */
static bool parse_detail(struct log *log, struct unified *state, struct line line,
			 const struct message *message)
{
	const char *text = message->text;

	if (scan_text(&text, "User="))
		jvm_pause_cpu_time(&state->tracker, message->number, jvm_cpu_time(text));
	else if (jvm_starts_with(text, "To-space exhausted"))
		state->exhausted_number = message->number;
	else if (*text == 'P' && !strcmp(text, "Pause"))
		log_await_rest(log, line, line.length, true);
	else if (jvm_starts_with(text, "Pause ") || jvm_starts_with(text, "Incremental GC") ||
		 jvm_starts_with(text, "Full GC"))
		return false;
	state->tracker.saw_gc |= state->tracker.running;
	return true;
}

static bool parse_messages(struct log *log, struct unified *state, struct line line,
			   struct message *message)
{
	for (enum subject subject; (subject = unified_subject_of(message->text)) != SUBJECT_NONE;) {
		const char *rest = parse_message(log, state, line, message, subject);

		line.length -= (size_t)(rest - line.text);
		line.text = rest;
		if (!unified_find_message(rest, message))
			return true;
	}
	return parse_detail(log, state, line, message);
}

static bool parse_one_line(struct log *log, struct unified *state, struct line line)
{
	struct message message;

	return unified_find_message(line.text, &message)
		       ? parse_messages(log, state, line, &message)
		       : parse_line_without_id(log, state, line);
}

static void parse_joined_lines(struct log *log, struct unified *state, struct line line)
{
	for (const char *at = line.text, *next; at; at = next) {
		char alone[LONGEST_JOINED_MESSAGE];

		next = unified_next_stamp(at + 1);
		size_t length = (size_t)measure_min((next ?: line.text + line.length) - at,
						    sizeof(alone) - 1);
		while (length && at[length - 1] == ' ')
			length--;
		memcpy(alone, at, length);
		alone[length] = '\0';
		parse_one_line(log, state,
			       (struct line){ alone, length, line.unterminated && !next, 0 });
	}
}

/* Most messages are about something else, and their first letter shows it. */
static bool may_matter(char letter)
{
	return letter == 'P' || letter == 'C' || letter == 'G' || letter == 'M' || letter == 'U' ||
	       letter == 'T' || letter == 'I' || letter == 'F';
}

static bool parse_line(struct log *log, void *context, struct line line)
{
	struct unified *state = context;
	struct message message;

	/* The JVM pads its decorators, so a message mostly starts where the last one did. */
	if (state->message_column >= line.length ||
	    !unified_read_message(line.text + state->message_column, &message)) {
		if (!unified_find_message(line.text, &message))
			return parse_line_without_id(log, state, line);
		state->message_column = message.start == decorators_skip(line.text)
						? (size_t)(message.start - line.text)
						: 0;
	}
	if (line.text + line.length - message.text >= SHORTEST_JOINED_MESSAGES &&
	    unified_next_stamp(message.text))
		parse_joined_lines(log, state, line);
	else if (may_matter(*message.text))
		return parse_messages(log, state, line, &message);
	state->tracker.saw_gc |= state->tracker.running;
	return true;
}

static void next_file(struct log *, void *context)
{
	((struct unified *)context)->in_new_file = true;
}

static void finish(struct log *log, void *context)
{
	struct unified *state = context;

	/* A log with no line that we use still gets a run, so that the report can give ADVICE. */
	jvm_enter_run(&state->tracker, log, JVM_NO_STAMP, ADVICE);
	jvm_end_run(&state->tracker);
}

const struct log_format jvm_unified_format = {
	.name = "JVM unified log",
	.description = "a JVM's -Xlog:gc or -Xlog:gc* (JDK 9 and later)",
	.state_size = sizeof(struct unified),
	.find_record = unified_find_record,
	.recognises = unified_recognises,
	.parse_line = parse_line,
	.next_file = next_file,
	.finish = finish,
};
