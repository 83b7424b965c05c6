#include "logs/jvm/unified_line.h"

bool unified_find_message(const char *text, struct message *message)
{
	for (const char *at = text; (at = strchr(at, '(')); at++)
		if (at - text >= 2 && unified_read_message(at - 2, message))
			return true;
	return false;
}

enum subject unified_subject_of(const char *text)
{
	/* Only GraalVM puts "GC" after these two words. */
	if (scan_text(&text, "Pause "))
		return jvm_starts_with(text, "Incremental GC") || jvm_starts_with(text, "Full GC")
			       ? SUBJECT_NONE
			       : SUBJECT_PAUSE;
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
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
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

void unified_message_record(const struct decorators *decorators, enum subject subject,
			    const struct jvm_event *event, const char *words, size_t length,
			    struct log_record *record)
{
	bool is_pause = subject == SUBJECT_PAUSE && measured(event->wall_ns);
	uint64_t hash = hash_word((uint64_t)event->number << 16 | length, (uint64_t)event->wall_ns);

	record->role = is_pause ? RECORD_PAUSE : RECORD_DETAIL;
	record->start = decorators->start;
	record->fingerprint =
		hash_word(hash, (uint64_t)event->sizes.before_bytes + (uint8_t)*words);
	record->clock_ns = decorators->stamp.clock_ns;
	record->unix_ns = decorators->stamp.unix_ns;
	record->number = event->number;
	record->process = (uint64_t)measure_max(decorators->pid, 0);
	record->begins_run = !event->number && subject == SUBJECT_PAUSE &&
			     (jvm_starts_with(words, "Young") || jvm_starts_with(words, "Full"));
	record->may_have_twin = false;
	record->in_sequence = is_pause && *words == 'Y';
}

struct log_record unified_text_record(const struct decorators *decorators, enum record_role role,
				      const char *text)
{
	struct log_record record = jvm_record(role, decorators->start, decorators->stamp);

	record.fingerprint = log_text_fingerprint(HASH_SEED, text);
	record.process = (uint64_t)measure_max(decorators->pid, 0);
	record.begins_run = role == RECORD_HEADER;
	record.may_have_twin = *text == 'T' && jvm_starts_with(text, JVM_STOPPED_WORDS);
	return record;
}

/* Where the message about a safepoint starts, or NULL. */
static const char *find_safepoint(const char *line)
{
	return strstr(line, "Safepoint \"") ?: strstr(line, JVM_STOPPED_WORDS);
}

static bool find_record_without_id(struct line line, struct log_record *record)
{
	const char *header = strstr(line.text, "] Using ");
	const char *text = header ? header + strlen("] ") : find_safepoint(line.text);

	if (!text || (header && !unified_collector_named(text)))
		return false;

	struct decorators decorators = decorators_before(line.text, text);
	*record = unified_text_record(&decorators, header ? RECORD_HEADER : RECORD_DETAIL, text);
	return decorators.start != text;
}

bool unified_find_record(struct line line, struct log_record *record)
{
	struct message message;

	if (!unified_find_message(line.text, &message))
		return find_record_without_id(line, record);

	enum subject subject = unified_subject_of(message.text);
	if (subject == SUBJECT_NONE)
		return false;

	struct decorators decorators = decorators_before(line.text, message.start);
	struct jvm_event event = jvm_event_new(message.number);
	const char *words = message.text + (subject == SUBJECT_PAUSE ? strlen("Pause ") : 0), *rest;
	size_t length = (size_t)(unified_scan_figures(words, &event, &rest) - words);

	unified_message_record(&decorators, subject, &event, words, length, record);
	/* The JVM gives three decimals. Any other time was joined on from the program's output. */
	if (record->role == RECORD_PAUSE && !measured(event.sizes.after_bytes) &&
	    (*rest || is_digit(rest[-(int)strlen(".000ms")]) || rest[-(int)strlen("000ms")] == ' '))
		record->role = RECORD_DETAIL;
	return true;
}

static bool is_in_parentheses(const char *text, const char *at)
{
	int depth = 0;

	for (; (text = strpbrk(text, "()")) && text < at; text++)
		depth += *text == '(' ? 1 : -1;
	return depth;
}

/* At the first number that starts a word, outside parentheses. */
static const char *end_of_words(const char *text)
{
	const char *at = text;

	for (; *(at += strcspn(at, "0123456789")); at++)
		if (at > text && at[-1] == ' ' &&
		    ((at > text + 1 && at[-2] == ')') || !is_in_parentheses(text, at)))
			break;
	return at;
}

const char *unified_scan_figures(const char *text, struct jvm_event *event, const char **rest)
{
	const char *at = end_of_words(text);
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

const char *unified_find_text(const char *line)
{
	const char *header = strstr(line, "] Using ");
	const char *text = find_safepoint(line) ?: strstr(line, STALL_WORDS);

	return text ?: (header ? header + strlen("] ") : NULL);
}

bool unified_ends_in_id(struct line line)
{
	const char *opening = line.length && line.text[line.length - 1] == ')'
				      ? memrchr(line.text, '(', line.length)
				      : NULL;

	return opening && opening - line.text >= 2 && jvm_starts_with(opening - 2, "GC(");
}

const char *unified_next_stamp(const char *at)
{
	while ((at = strchr(at, '[')) && (!is_digit(at[1]) || at[-1] == ']'))
		at++;
	return at;
}
