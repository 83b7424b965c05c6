#include "logs/jvm/unified_line.h"

#include "logs/jvm/decorators.h"

bool unified_find_message(const char *text, struct message *message)
{
	for (const char *at = text; (at = strchr(at, '('));) {
		const char *opening = at++;

		if (opening - text < 2 || opening[-2] != 'G' || opening[-1] != 'C' ||
		    !scan_integer(&at, &message->number) || at[0] != ')' || at[1] != ' ')
			continue;
		at += 2;
		message->start = opening - 2;
		message->generation = '\0';
		if (at[0] && at[1] == ':' && at[2] == ' ') {
			message->generation = at[0];
			at += 3;
		}
		message->text = at;
		return true;
	}
	return false;
}

enum subject unified_subject_of(const char *text)
{
	if (jvm_starts_with(text, "Pause "))
		return SUBJECT_PAUSE;
	if (scan_text(&text, "Concurrent "))
		return jvm_starts_with(text, "Cycle") || jvm_starts_with(text, "Mark Cycle")
			       ? SUBJECT_G1_CYCLE
			       : SUBJECT_PHASE;
	if (jvm_starts_with(text, "Garbage Collection (") ||
	    jvm_starts_with(text, "Major Collection (") ||
	    jvm_starts_with(text, "Minor Collection ("))
		return SUBJECT_Z_CYCLE;
	return SUBJECT_NONE;
}

const char *unified_collector_named(const char *text)
{
	static const char *const names[][2] = {
		{ "G1", "G1" },
		{ "Serial", "Serial" },
		{ "Parallel", "Parallel" },
		{ "Concurrent Mark Sweep", "CMS" },
		{ "Shenandoah", "Shenandoah" },
		{ "The Z Garbage Collector", "ZGC" },
		{ "Epsilon", "Epsilon" },
	};

	if (!scan_text(&text, "Using "))
		return NULL;
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (!strcmp(text, names[i][0]))
			return names[i][1];
	return NULL;
}

bool unified_recognises(struct line line)
{
	struct message message;
	const char *text = decorators_skip(line.text);

	if (unified_find_message(line.text, &message))
		return message.start == text || unified_subject_of(message.text) != SUBJECT_NONE;

	struct decorators decorators = decorators_before(line.text, text);
	if (unified_collector_named(text))
		return decorators.any || !strcmp(text, "Using G1");
	return *decorators.tags &&
	       (measured(decorators.stamp.clock_ns) || measured(decorators.stamp.unix_ns) ||
		decorators.tags[2] == ',');
}

bool unified_locate(struct line line, int64_t *position)
{
	struct message message;
	bool has_id = unified_find_message(line.text, &message);
	const char *text = has_id ? message.start : decorators_skip(line.text);

	if (jvm_stamp_position(decorators_before(line.text, text).stamp, position))
		return true;
	/* A cut line may have lost its stamp. */
	if (!has_id || (line.text[0] != '[' && message.start != line.text))
		return false;
	*position = message.number;
	return true;
}

const char *unified_scan_figures(const char *text, struct jvm_event *event, const char **rest)
{
	const char *at = text;

	for (int depth = 0; *at; at++) {
		if (!depth && at > text && at[-1] == ' ' && is_digit(*at))
			break;
		depth += (*at == '(') - (*at == ')');
	}

	const char *words_end = at;
	if (jvm_scan_sizes(&at, &event->sizes))
		scan_spaces(&at);
	*rest = at;

	int64_t ns;
	if (scan_decimal(&at, NS_PER_MS, &ns, NULL) && scan_text(&at, "ms")) {
		event->wall_ns = ns;
		*rest = at;
	}
	return words_end;
}
