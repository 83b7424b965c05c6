#include "input/envelopes.h"

#include <stdlib.h>

#include "base/dictionary.h"
#include "base/text.h"
#include "input/journal_entry.h"
#include "input/known_prefixes.h"
#include "input/service_line.h"
#include "input/service_table.h"
#include "logs/cleaning.h"
#include "logs/line_splitter.h"
#include "logs/reader.h"
#include "logs/scan.h"

#define DEEPEST_WRAPPING 3
#define MOST_STREAMS_IN_PIECES 65536
#define MOST_BYTES_IN_PIECES (16 * LONGEST_LINE)
#define LAST_LINE_OF_HEADING 3
#define LAST_LINE_TO_BEGIN_JOURNAL 256
#define DOCKER_PIECE_SIZE 16384

struct text {
	char *bytes;
	size_t length;
};

struct pieces {
	struct text text;
	char origin[ORIGIN_SIZE];
};

struct envelopes {
	bool (*take)(void *context, const struct opened_line *line);
	void *context;
	bool stopped;
	struct opened_line current; /* Of the line of the file that is being opened. */
	char file_origin[ORIGIN_SIZE]; /* The last that a heading named. */
	const char *outer_origin;
	int depth;

	struct dictionary pieces; /* By origin and stream. */
	size_t bytes_in_pieces;
	bool docker_ends_lines, has_entry_lines;

	struct text entry; /* One of several lines, so far. */
	int entry_depth;
	bool has_rows; /* An entry may be a list, as in the results of a CloudWatch query. */
	json_t *heading;
	char separator;

	enum journal_form journal_form;
	json_t *journal_entry; /* Its fields so far; NULL outside a journal. */
	int64_t journal_message_line;
};

static void append(struct text *text, const char *bytes, size_t length)
{
	text->bytes = must(realloc(text->bytes, text->length + length + 1));
	memcpy(text->bytes + text->length, bytes, length);
	text->length += length;
	text->bytes[text->length] = '\0';
}

static char *take_text(struct text *text)
{
	text->length = 0;
	return TAKE(text->bytes);
}

static void give(struct envelopes *envelopes, const char *text, const char *origin)
{
	struct opened_line *opened = &envelopes->current;
	CLEANUP_FREE char *unescaped = NULL;

	if (cleaning_has_markup(text)) {
		unescaped = must(strdup(text));
		clean_markup(unescaped);
		text = unescaped;
	}
	scan_spaces(&text);
	opened->was_wrapped |= text != opened->line.text;

	struct opened_line given = *opened;
	given.origin = origin;
	given.line.text = text;
	given.line.length = strlen(text);
	envelopes->stopped = envelopes->stopped || !envelopes->take(envelopes->context, &given);
	opened->follows = true;
}

static void open_line(struct envelopes *envelopes, const char *text, const char *origin);

// NOLINTBEGIN(misc-no-recursion): DEEPEST_WRAPPING bounds it.
static void open_lines(struct envelopes *envelopes, char *text, const char *origin)
{
	envelopes->depth++;
	for (char *line; (line = strsep(&text, "\n")) && (text || *line);) {
		size_t length = clean_characters(line, strlen(line));

		while (length && line[length - 1] == ' ')
			line[--length] = '\0';
		open_line(envelopes, line, origin);
	}
	envelopes->depth--;
}

static void open_pieces(struct envelopes *envelopes, struct pieces *pieces)
{
	envelopes->bytes_in_pieces -= pieces->text.length;

	CLEANUP_FREE char *text = take_text(&pieces->text);
	open_lines(envelopes, text, pieces->origin);
}

static void take_text_of(struct envelopes *envelopes, const struct service_entry *entry,
			 size_t trailing_spaces)
{
	CLEANUP_FREE char *key = must_format("%s\n%s", entry->origin, entry->stream);
	struct pieces *pieces = dictionary_find(&envelopes->pieces, key, strlen(key));
	CLEANUP_FREE char *text = must_format("%s%*s", entry->text, (int)trailing_spaces, "");

	if (!pieces && entry->partial && envelopes->pieces.values.count < MOST_STREAMS_IN_PIECES) {
		pieces = dictionary_add(&envelopes->pieces, key, strlen(key), sizeof(*pieces));
		memcpy(pieces->origin, entry->origin, ORIGIN_SIZE);
	}
	if (!pieces) {
		open_lines(envelopes, text, entry->origin);
		return;
	}
	append(&pieces->text, text, strlen(text));
	envelopes->bytes_in_pieces += strlen(text);
	if (!entry->partial || pieces->text.length > LONGEST_LINE ||
	    envelopes->bytes_in_pieces > MOST_BYTES_IN_PIECES)
		open_pieces(envelopes, pieces);
}

static void take_entry(void *self, const struct service_entry *inner)
{
	struct envelopes *envelopes = self;
	const char *outer_origin = envelopes->outer_origin;
	struct service_entry entry = *inner;
	bool ends_line = text_ends_with(entry.text, "\n");

	snprintf(entry.origin, sizeof(entry.origin), "%s", outer_origin);
	origin_add(entry.origin, inner->origin, strlen(inner->origin));
	/* Some forwarders copy Docker's fields, and drop every newline. */
	envelopes->docker_ends_lines |= entry.from_docker && ends_line;
	entry.partial |= entry.from_docker && !ends_line &&
			 (envelopes->docker_ends_lines || strlen(entry.text) == DOCKER_PIECE_SIZE);
	envelopes->current.follows &= envelopes->depth > 0;
	envelopes->current.is_named_by_entry |= inner->origin[0] != '\0';
	take_text_of(envelopes, &entry, 0);
	envelopes->outer_origin = outer_origin;
}

/* Releases the value. Returns whether it held any entry. */
static bool open_entries(struct envelopes *envelopes, json_t *value, const char *origin)
{
	envelopes->outer_origin = origin;

	bool any = value && service_entries_visit(value, take_entry, envelopes);
	envelopes->outer_origin = NULL;
	json_decref(value);
	return any;
}

static json_t *parse_json(const char *text)
{
	return json_loads(text, JSON_DISABLE_EOF_CHECK, NULL);
}

/* An entry that the start or end of the file cuts has lost its origin, so it is left out. */
static bool is_cut_entry(const struct envelopes *envelopes, const char *text)
{
	if (envelopes->depth)
		return false;
	if (envelopes->current.number == 1)
		return !strchr(text, '{') && text_ends_with(text, "\"}");
	return envelopes->current.line.unterminated && envelopes->has_entry_lines && *text == '{';
}

static void open_line(struct envelopes *envelopes, const char *text, const char *origin)
{
	struct service_entry entry = { .text = text };

	if (envelopes->depth >= DEEPEST_WRAPPING) {
		give(envelopes, text, origin);
		return;
	}
	origin_add(entry.origin, origin, strlen(origin));
	entry.text = after_known_prefixes(text, &entry);
	if (entry.stream && (entry.partial || envelopes->bytes_in_pieces)) {
		take_text_of(envelopes, &entry, envelopes->current.line.trailing_spaces);
		return;
	}

	json_t *value = service_line_parse(entry.text, entry.text != text);
	if (value && open_entries(envelopes, value, entry.origin))
		envelopes->has_entry_lines = true;
	else if (value || !is_cut_entry(envelopes, entry.text))
		give(envelopes, entry.text, entry.origin);
}
// NOLINTEND(misc-no-recursion)

/* Lines that made no entry are given as they are. */
static void give_up_entry(struct envelopes *envelopes)
{
	CLEANUP_FREE char *text = take_text(&envelopes->entry);

	envelopes->entry_depth = 0;
	envelopes->current.is_in_broken_entry = true;
	open_lines(envelopes, text, envelopes->file_origin);
}

static void add_to_entry(struct envelopes *envelopes, struct line line)
{
	append(&envelopes->entry, line.text, line.length);
	append(&envelopes->entry, "\n", 1);
}

/* An export that is indented JSON is read one entry at a time. */
static void take_indented_json(struct envelopes *envelopes, struct line line)
{
	add_to_entry(envelopes, line);
	envelopes->entry_depth += text_ends_with(line.text, "{") - (*line.text == '}');
	if (envelopes->has_rows)
		envelopes->entry_depth += !strcmp(line.text, "[") - (*line.text == ']');
	if (service_line_opens_entries(line.text)) {
		envelopes->has_rows = text_starts_with(line.text, "\"results\"");
		free(take_text(&envelopes->entry));
		envelopes->entry_depth = 0;
	} else if (!envelopes->entry_depth &&
		   open_entries(envelopes, parse_json(envelopes->entry.bytes),
				envelopes->file_origin)) {
		free(take_text(&envelopes->entry));
	} else if (envelopes->entry_depth <= 0 || envelopes->entry.length > LONGEST_LINE) {
		give_up_entry(envelopes);
	}
}

static void take_row(struct envelopes *envelopes, struct line line)
{
	bool may_end = !envelopes->entry.length || strchr(line.text, '"');
	json_t *row = NULL;

	append(&envelopes->entry, line.text, line.length);
	if (may_end)
		row = service_table_row(envelopes->heading, envelopes->separator,
					envelopes->entry.bytes);
	if (!row && envelopes->entry.length < LONGEST_LINE / 16)
		append(&envelopes->entry, "\n", 1);
	else if (open_entries(envelopes, row, ""))
		free(take_text(&envelopes->entry));
	else
		give_up_entry(envelopes);
}

/* An entry that is cut off may lack the fields that name its origin. */
static void end_journal_entry(struct envelopes *envelopes, bool is_cut)
{
	json_auto_t *entry = TAKE(envelopes->journal_entry);

	envelopes->current = (struct opened_line){ .line.text = "",
						   .number = envelopes->journal_message_line,
						   .is_in_broken_entry = is_cut };
	if (is_cut)
		give(envelopes, json_text_at(entry, "MESSAGE") ?: "", envelopes->file_origin);
	else
		open_entries(envelopes, json_incref(entry), envelopes->file_origin);
}

/* A blank line does not end an entry, since a binary field may hold one. */
static bool begin_journal_entry(struct envelopes *envelopes, const char *text)
{
	struct opened_line current = envelopes->current;

	if (!envelopes->journal_entry && current.number > LAST_LINE_TO_BEGIN_JOURNAL)
		return false;

	enum journal_form form = journal_entry_begins(text);
	if (form == JOURNAL_NONE)
		return false;
	if (envelopes->journal_entry)
		end_journal_entry(envelopes, false);
	envelopes->current = current;
	envelopes->journal_form = form;
	envelopes->journal_entry = must(json_object());
	return true;
}

static void take_journal_field(struct envelopes *envelopes, const char *text)
{
	if (text_starts_with(text, "MESSAGE="))
		envelopes->journal_message_line = envelopes->current.number;
	if (journal_entry_add_field(envelopes->journal_entry, text))
		return;
	envelopes->current.is_in_broken_entry = true;
	give(envelopes, text, envelopes->file_origin);
}

static bool begin_table(struct envelopes *envelopes, const char *text)
{
	if (envelopes->current.number <= LAST_LINE_OF_HEADING)
		envelopes->heading = service_table_heading(text, &envelopes->separator);
	return envelopes->heading;
}

static bool is_indented_json(const struct envelopes *envelopes, const char *text)
{
	return envelopes->entry_depth || !strcmp(text, "{") || !strcmp(text, "[{") ||
	       (envelopes->has_rows && !strcmp(text, "["));
}

static bool take_file_line(void *self, struct line line)
{
	struct envelopes *envelopes = self;
	const char *text = line.text;
	int64_t number = envelopes->current.number + 1;

	/* A second blank line in a row tells no reader anything, and a file may have millions. */
	if (number > 1 && !line.length && !envelopes->current.line.length && !envelopes->heading) {
		envelopes->current.number = number;
		return true;
	}
	envelopes->current = (struct opened_line){ .line = line, .number = number };
	if (envelopes->heading) {
		take_row(envelopes, line);
	} else if (begin_journal_entry(envelopes, text)) {
		return !envelopes->stopped;
	} else if (envelopes->journal_entry) {
		take_journal_field(envelopes, text);
	} else if (is_indented_json(envelopes, text)) {
		/* The list's own bracket is no part of its first entry. */
		if (text_starts_with(text, "[{")) {
			line.text++;
			line.length--;
		}
		take_indented_json(envelopes, line);
	} else if (!line_names_origin(text, envelopes->file_origin) &&
		   !begin_table(envelopes, text)) {
		envelopes->current.was_wrapped = envelopes->file_origin[0];
		open_line(envelopes, text, envelopes->file_origin);
	}
	return !envelopes->stopped;
}

struct error *envelopes_each_line(struct byte_stream *stream,
				  bool (*take)(void *context, const struct opened_line *line),
				  void *context)
{
	struct envelopes envelopes = { .take = take, .context = context };
	struct error *err = log_each_line(byte_stream_reader(stream), take_file_line, &envelopes);
	struct opened_line last = envelopes.current;

	/* An export ends in a blank line. */
	if (envelopes.journal_entry)
		end_journal_entry(&envelopes, last.line.unterminated ||
						      (envelopes.journal_form == JOURNAL_EXPORT &&
						       last.line.length));
	envelopes.current = (struct opened_line){ .line = { .text = "", .unterminated = true },
						  .number = last.number };
	envelopes.depth = DEEPEST_WRAPPING;
	give_up_entry(&envelopes);
	envelopes.current.is_in_broken_entry = false;
	ARRAY_FOR_EACH(pieces, envelopes.pieces.values)
		open_pieces(&envelopes, *pieces);
	dictionary_deinit(&envelopes.pieces);
	json_decref(envelopes.heading);
	return err;
}

bool envelopes_may_be_broken_entry(const struct opened_line *opened)
{
	const char *text = opened->line.text;

	return !opened->is_named_by_entry &&
	       (opened->is_in_broken_entry || *text == '"' || text_starts_with(text, "{\"") ||
		text_starts_with(text, "MESSAGE=") || text_ends_with(text, "\"}"));
}
