/* V8's --trace-gc and --trace-gc-nvp. Each isolate has its own clock, and so is a run. */
#include <stdlib.h>

#include "logs/log.h"
#include "logs/scan.h"

#define MOST_OPEN_ISOLATES 256
#define ADDRESS_SIZE 32
#define CAUSE_SIZE 96
#define LONGEST_JOINED_ENTRY 1024

/* What one line says. */
struct entry {
	const char *start, *next; /* Of this entry, and of another on the same line; or NULL. */
	int64_t pid;
	char address[ADDRESS_SIZE];
	int64_t end_ns, pause_ns;
	enum gc_kind kind;
	int64_t before_bytes, after_bytes, heap_bytes;
	char cause[CAUSE_SIZE];
};

struct isolate {
	struct log_run run;
	char address[ADDRESS_SIZE];
	char *title;
	int64_t logged_ns; /* The time on its latest line. */
	int64_t last_use;
};

struct v8_log {
	struct isolate isolates[MOST_OPEN_ISOLATES];
	size_t count;
	int64_t uses;
	bool in_crash_report, after_entry;
};

/* Points past the text, or is NULL. */
static const char *after(const char *at, const char *text)
{
	at = strstr(at, text);
	return at ? at + strlen(text) : NULL;
}

/* "13796:0x2b006710]   30 ms: ". Old versions have no address, and new ones add a number. */
static bool scan_prefix(const char **at, struct entry *entry)
{
	if (!scan_integer(at, &entry->pid))
		return false;
	scan_text(at, ":");

	size_t length = strspn(*at, "0123456789abcdefABCDEFx:");

	if (length >= ADDRESS_SIZE)
		return false;
	memcpy(entry->address, *at, length);
	entry->address[length] = '\0';
	*at += length;
	if (!scan_text(at, "]"))
		return false;
	scan_spaces(at);
	return scan_decimal(at, NS_PER_MS, &entry->end_ns, NULL) && scan_text(at, " ms: ");
}

static void set_cause(struct entry *entry, const char *start, const char *end)
{
	if (end && end - start < CAUSE_SIZE)
		snprintf(entry->cause, CAUSE_SIZE, "%.*s", (int)(end - start), start);
}

/* The cause is in brackets, or after the utilisation. Why that collector was chosen follows it. */
static void read_cause(const char *at, bool unterminated, struct entry *entry)
{
	const char *start = after(at, "current mu = ");

	if (!start) {
		start = after(at, " [");
		if (start)
			set_cause(entry, start, strchr(start, ']'));
		return;
	}
	start = after(start, ") ");
	if (!start)
		return;

	const char *end = strchr(start, ';');

	if (!end)
		end = strstr(start, " GC in old space requested");
	if (!end)
		end = strstr(start, " scavenge might not succeed");
	if (!end && !unterminated)
		end = start + strlen(start);
	set_cause(entry, start, end);
}

/* "4.3 (4.4)": in use, and committed. */
static bool scan_sizes(const char **at, int64_t *used, int64_t *committed)
{
	return scan_decimal(at, BYTES_PER_MIB, used, NULL) && scan_text(at, " (") &&
	       scan_decimal(at, BYTES_PER_MIB, committed, NULL) && scan_text(at, ")");
}

/* "Scavenge 4.3 (4.4) -> 3.8 (5.4) MB, 2.39 / 0.00 ms ..." */
static bool read_plain(const char *at, bool unterminated, struct entry *entry)
{
	int64_t unused;

	scan_text(&at, "Incremental ");
	if (scan_text(&at, "Scavenge") || scan_text(&at, "Minor Mark-"))
		entry->kind = GC_KIND_MINOR;
	else if (scan_text(&at, "Mark-"))
		entry->kind = GC_KIND_MAJOR;
	else
		return false;
	at += strcspn(at, "0123456789");
	if (!scan_sizes(&at, &entry->before_bytes, &unused) || !scan_text(&at, " -> ") ||
	    !scan_sizes(&at, &entry->after_bytes, &entry->heap_bytes) || !scan_text(&at, " MB, "))
		return false;
	if (scan_text(&at, "pooled: ") &&
	    !(scan_decimal(&at, BYTES_PER_MIB, &unused, NULL) && scan_text(&at, " MB, ")))
		return false;
	if (!scan_decimal(&at, NS_PER_MS, &entry->pause_ns, NULL) ||
	    (scan_text(&at, " / ") && !scan_decimal(&at, NS_PER_MS, &unused, NULL)) ||
	    !scan_text(&at, " ms"))
		return false;
	read_cause(at, unterminated, entry);
	return true;
}

/* A number counts only if a separator shows that it is whole. */
static int64_t field_bytes(const char *at, const char *key)
{
	int64_t bytes;

	at = after(at, key);
	return at && scan_integer(&at, &bytes) && (*at == ' ' || *at == ',') ? bytes : UNMEASURED;
}

static enum gc_kind field_kind(const char *at, const char *key, char ending)
{
	static const struct {
		const char *name;
		enum gc_kind kind;
	} kinds[] = {
		{ "s", GC_KIND_MINOR },  { "mmc", GC_KIND_MINOR }, { "mms", GC_KIND_MINOR },
		{ "ms", GC_KIND_MAJOR }, { "mc", GC_KIND_MAJOR },
	};

	at = after(at, key);
	for (size_t i = 0; at && i < ARRAY_SIZE(kinds); i++) {
		const char *rest = at;

		if (scan_text(&rest, kinds[i].name) && *rest == ending)
			return kinds[i].kind;
	}
	return GC_KIND_UNKNOWN;
}

/* "pause=3.0 mutator=30.4 gc=s ..." */
static bool read_pairs(const char *at, struct entry *entry)
{
	if (!scan_text(&at, "pause=") || !scan_decimal(&at, NS_PER_MS, &entry->pause_ns, NULL) ||
	    *at != ' ')
		return false;
	entry->kind = field_kind(at, " gc=", ' ');
	entry->before_bytes = field_bytes(at, " total_size_before=");
	entry->after_bytes = field_bytes(at, " total_size_after=");
	entry->heap_bytes = UNMEASURED;
	return entry->kind != GC_KIND_UNKNOWN;
}

/* The same as JSON. It is not parsed as such, so that a cut line keeps its pause. */
static bool read_json(const char *at, struct entry *entry)
{
	if (!scan_text(&at, "GC: {\"pause\":") ||
	    !scan_decimal(&at, NS_PER_MS, &entry->pause_ns, NULL) || *at != ',')
		return false;
	entry->kind = field_kind(at, "\"gc\":\"", '"');
	entry->before_bytes = field_bytes(at, "\"start_object_size\":");
	entry->after_bytes = field_bytes(at, "\"end_object_size\":");
	entry->heap_bytes = field_bytes(at, "\"end_memory_size\":");
	at = after(at, "\"reason\":\"");
	if (at)
		set_cause(entry, at, strchr(at, '"'));
	return entry->kind != GC_KIND_UNKNOWN;
}

/* Returns where the text after the prefix starts, or NULL. */
static const char *find_prefix(const char *text, struct entry *entry)
{
	for (const char *at = text; (at = after(at, "["));) {
		entry->start = at - 1;
		if (scan_prefix(&at, entry))
			return at;
	}
	entry->start = NULL;
	return NULL;
}

/*
 * The program's own output may stand before it. When V8 runs out of memory, it cuts its last
 * entries short, and prints them without line ends.
 */
static bool find_entry(const char *text, bool unterminated, struct entry *entry)
{
	const char *at = find_prefix(text, entry);
	char alone[LONGEST_JOINED_ENTRY];
	struct entry next;

	entry->cause[0] = '\0';
	entry->next = at && find_prefix(at, &next) ? next.start : NULL;
	if (entry->next) {
		size_t length = (size_t)measure_min(entry->next - at, sizeof(alone) - 1);

		memcpy(alone, at, length);
		alone[length] = '\0';
		at = alone;
	}
	return at && (read_plain(at, unterminated || entry->next, entry) || read_pairs(at, entry) ||
		      read_json(at, entry));
}

static bool looks_like_collection(struct line line)
{
	static const char *const signs[] = { "ms: Scavenge",      "ms: Mark-",     "ms: Minor",
					     "ms: Incremental M", "ms: pause=",    "ms: GC: {",
					     " mutator=",         "(average mu = " };

	/* The heap controller has a "mutator=" of its own. */
	if (strstr(line.text, "Controller]"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (strstr(line.text, signs[i]))
			return true;
	}
	return false;
}

static struct log_record record_of(const struct entry *entry)
{
	struct log_record record = log_record_new(RECORD_PAUSE, entry->start);

	record.clock_ns = entry->end_ns;
	record.process = hash_bytes((uint64_t)entry->pid, entry->address, strlen(entry->address));
	record.fingerprint = hash_word(hash_word(record.process, (uint64_t)entry->end_ns),
				       (uint64_t)entry->pause_ns);
	record.fingerprint = hash_word(record.fingerprint, (uint64_t)entry->before_bytes);
	return record;
}

static bool find_record(struct line line, struct log_record *record)
{
	struct entry entry;

	if (find_entry(line.text, line.unterminated, &entry))
		*record = record_of(&entry);
	else if (entry.start && looks_like_collection(line))
		*record = log_record_new(RECORD_BROKEN, entry.start);
	else
		return false;
	return true;
}

static void end_run(struct isolate *isolate)
{
	log_run_end(&isolate->run);
	free(isolate->title);
}

static void begin_run(struct log *log, struct isolate *isolate, const struct entry *entry)
{
	*isolate = (struct isolate){
		.run = log_run_begin(log, "v8", SEES_COLLECTIONS | SEES_PAUSES | SEES_KINDS),
	};
	memcpy(isolate->address, entry->address, ADDRESS_SIZE);
	isolate->run.process.pid = entry->pid;
	if (entry->address[0]) {
		isolate->title =
			must_format("%s, isolate %s", isolate->run.process.title, entry->address);
		isolate->run.process.title = isolate->title;
	}
	log_run_note(&isolate->run, "marking_left_out",
		     "V8's pauses leave out the steps of incremental marking, which "
		     "also hold up the program.");
}

static struct isolate *find_isolate(struct v8_log *v8, const struct entry *entry)
{
	for (size_t i = 0; i < v8->count; i++) {
		struct isolate *isolate = &v8->isolates[i];

		if (isolate->run.process.pid == entry->pid &&
		    strcmp(isolate->address, entry->address) == 0)
			return isolate;
	}
	return NULL;
}

/* When the table of isolates is full, the one that has been silent longest is ended. */
static struct isolate *make_room(struct v8_log *v8)
{
	struct isolate *oldest = v8->isolates;

	if (v8->count < MOST_OPEN_ISOLATES)
		return &v8->isolates[v8->count++];
	for (size_t i = 1; i < v8->count; i++) {
		if (v8->isolates[i].last_use < oldest->last_use)
			oldest = &v8->isolates[i];
	}
	end_run(oldest);
	return oldest;
}

static void send_entry(struct log_run *run, const struct entry *entry)
{
	struct collection collection = log_run_new_collection(run);
	struct pause pause = pause_new(run->process.id);

	collection.kind = entry->kind;
	collection.cause = entry->cause[0] ? entry->cause : NULL;
	collection.used_before_bytes = entry->before_bytes;
	collection.used_after_bytes = entry->after_bytes;
	collection.heap_bytes = entry->heap_bytes;
	/* The line's time is the pause's end in whole milliseconds; pauses must not overlap. */
	pause.start_ns =
		measure_max(entry->end_ns - entry->pause_ns, measure_max(run->process.end_ns, 0));
	pause.paused.wall_ns = entry->pause_ns;
	log_run_pause(run, &collection, &pause);
	log_run_collection(run, &collection);
}

static void take_entry(struct log *log, struct v8_log *v8, const struct entry *entry)
{
	struct isolate *isolate = find_isolate(v8, entry);
	struct log_record record = record_of(entry);

	/* Out of memory, V8 repeats its last lines. */
	if ((isolate && v8->in_crash_report && entry->end_ns <= isolate->logged_ns) ||
	    log_is_repeat(log, &record))
		return;
	if (!isolate) {
		isolate = make_room(v8);
		begin_run(log, isolate, entry);
	} else if (entry->end_ns < isolate->logged_ns) {
		end_run(isolate);
		begin_run(log, isolate, entry);
	}
	isolate->logged_ns = entry->end_ns;
	isolate->last_use = ++v8->uses;
	send_entry(&isolate->run, entry);
}

static bool parse_other_line(struct log *log, struct v8_log *v8, struct line line, bool has_prefix)
{
	bool is_gc = looks_like_collection(line);

	if (is_gc && has_prefix)
		log_await_rest(log, line, line.length, true);
	/* The end of a wrapped entry may come after its pause was read. */
	else if (is_gc && (!v8->after_entry || strstr(line.text, " MB, ")))
		log_not_understood(log);
	else if (!is_gc && line.length)
		v8->in_crash_report = strstr(line.text, "<--- Last few GCs --->");
	v8->after_entry &= !has_prefix;
	return is_gc || has_prefix;
}

static bool parse_line(struct log *log, void *state, struct line line)
{
	struct v8_log *v8 = state;
	struct entry entry;
	bool whole = find_entry(line.text, line.unterminated, &entry);

	if (!whole && !entry.next)
		return parse_other_line(log, v8, line, entry.start);
	for (;; whole = find_entry(entry.next, line.unterminated, &entry)) {
		if (whole)
			take_entry(log, v8, &entry);
		else
			log_not_understood(log);
		if (!entry.next)
			break;
	}
	v8->after_entry = true;
	return true;
}

static void finish(struct log *, void *state)
{
	struct v8_log *v8 = state;

	for (size_t i = 0; i < v8->count; i++)
		end_run(&v8->isolates[i]);
}

const struct log_format v8_format = {
	.name = "V8 GC log",
	.description = "V8's (Node's) --trace-gc and --trace-gc-nvp",
	.state_size = sizeof(struct v8_log),
	.find_record = find_record,
	.parse_line = parse_line,
	.finish = finish,
};
