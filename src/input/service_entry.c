#include "input/service_entry.h"

#include <stdlib.h>
#include <strings.h>

#include "logs/formats.h"
#include "logs/scan.h"

#define DEEPEST 6

static const char *const message_keys[] = {
	"log",  "message", "@message", "textPayload", "msg",        "_raw",          "line",
	"body", "text",    "content",  "LogEntry",    "LogMessage", "short_message", NULL,
};

/* A key with dots also matches by its last part. */
static const char *const origin_keys[] = {
	"host",
	"hostname",
	"_HOSTNAME",
	"host_name",
	"Computer",
	"instance",
	"instance_id",
	"instanceId",
	"namespace",
	"namespace_name",
	"pod",
	"pod_name",
	"podName",
	"container",
	"container_name",
	"containerName",
	"container_id",
	"containerId",
	"logStream",
	"@logStream",
	"logStreamName",
	"log_stream",
	"service",
	"service_name",
	"app",
	"app_name",
	"appname",
	"dyno",
	"program",
	"source",
	"filename",
	"SYSLOG_IDENTIFIER",
	"_PID",
	"pid",
	"process_id",
	"task_id",
	"tag",
	NULL,
};

static bool is_one_of(const char *key, const char *const *keys)
{
	const char *last = strrchr(key, '.');

	for (key = last ? last + 1 : key; *keys; keys++)
		if ((*key | ' ') == (**keys | ' ') && !strcasecmp(key, *keys))
			return true;
	return false;
}

/* "pod": "a", "pod.name": "a" and "pod": { "name": "a" } all say the same. */
static bool names_origin(const char *parent, const char *key)
{
	const char *last = strrchr(key, '.');
	const char *word = last ? last + 1 : key;
	char owner[64];

	if (strcmp(word, "name") != 0 && strcmp(word, "id") != 0 && strcmp(word, "path") != 0)
		return is_one_of(key, origin_keys);
	snprintf(owner, sizeof(owner), "%.*s", last ? (int)(last - key) : -1, last ? key : parent);
	return is_one_of(owner, origin_keys) || (*word == 'p' && strstr(owner, "file"));
}

void origin_add(char origin[ORIGIN_SIZE], const char *word, size_t length)
{
	size_t used = strlen(origin);

	if (!length || used + 1 == ORIGIN_SIZE)
		return;
	if (used)
		origin[used++] = ' ';
	length = (size_t)measure_min((int64_t)length, (int64_t)(ORIGIN_SIZE - 1 - used));
	*(char *)mempcpy(origin + used, word, length) = '\0';
}

#define MOST_NAMES 16

struct found {
	const char *message, *record;
	bool has_message_key; /* Itself, and not only what holds it. */
	json_t *bytes; /* journald gives a message with control characters as numbers. */
	struct origin_name {
		const char *parent, *key;
		const json_t *value;
	} names[MOST_NAMES];
	size_t name_count;
};

static bool holds_record(const char *text)
{
	struct line line = { .text = text, .length = strlen(text) };
	struct log_record record;

	return log_format_of_record(line, NULL, &record) || log_format_of_banner(line);
}

static void take_scalar(const char *parent, const char *key, json_t *value, struct found *found)
{
	const char *text = json_string_value(value);
	bool has_message_key = text && is_one_of(key, message_keys);
	bool is_better = !found->message || (has_message_key && !found->has_message_key);

	if (text && is_better && (has_message_key || is_one_of(parent, message_keys)) &&
	    !names_origin(parent, key) && strcmp(parent, "log") != 0) {
		found->message = text;
		found->has_message_key = has_message_key;
	} else if ((text || json_is_integer(value)) && found->name_count < MOST_NAMES &&
		   names_origin(parent, key)) {
		found->names[found->name_count++] = (struct origin_name){ parent, key, value };
	} else if (text && !found->record && strchr(text, ' ') && holds_record(text)) {
		found->record = text;
	}
}

/* CloudWatch's queries and OpenTelemetry give fields as a list of names with values. */
static void search_pairs(json_t *list, struct found *found)
{
	json_t *pair;
	size_t index;

	json_array_foreach(list, index, pair) {
		const char *key = json_text_at(pair, "field") ?: json_text_at(pair, "key");
		json_t *value = json_object_get(pair, "value");

		if (!key || !value)
			return;
		take_scalar("", key,
			    json_object_get(value, "stringValue")
				    ?: json_object_get(value, "intValue") ?: value,
			    found);
	}
}

// NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it.
static void search(json_t *object, const char *parent, int depth, struct found *found)
{
	const char *key;
	json_t *value;

	search_pairs(object, found);
	json_object_foreach(object, key, value) {
		if (json_is_array(value) && !strcmp(key, "MESSAGE"))
			found->bytes = value;
		else if (!json_is_object(value) && !json_is_array(value))
			take_scalar(parent, key, value, found);
		else if (depth < DEEPEST)
			search(value, key, depth + 1, found);
	}
}

/* journald writes the fields of each entry in another order. */
static int by_key(const void *a, const void *b)
{
	const struct origin_name *left = a, *right = b;

	return strcmp(left->parent, right->parent) ?: strcmp(left->key, right->key);
}

static void add_names(struct found *found, char origin[ORIGIN_SIZE])
{
	qsort(found->names, found->name_count, sizeof(*found->names), by_key);
	for (size_t i = 0; i < found->name_count; i++) {
		const char *text = json_string_value(found->names[i].value);
		char number[24];

		if (!text)
			snprintf(number, sizeof(number), "%lld",
				 json_integer_value(found->names[i].value));
		text = text ?: number;
		if (strcmp(text, "stdout") != 0 && strcmp(text, "stderr") != 0)
			origin_add(origin, text, strlen(text));
	}
}

static bool says(const json_t *object, const char *key, const char *text)
{
	return !strcmp(json_text_at(object, key) ?: "", text);
}

static char *text_of_bytes(const json_t *bytes)
{
	char *text = must_calloc(json_array_size(bytes) + 1, 1);

	for (size_t i = 0; i < json_array_size(bytes); i++)
		text[i] = (char)json_integer_value(json_array_get(bytes, i));
	return text;
}

struct visit {
	service_entry_handler *handle;
	void *context;
};

/* Entries in a list also have the names of what holds the list. */
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it.
static bool visit_value(const struct visit *visit, json_t *value, const char *origin, int depth)
{
	struct service_entry entry = { .stream = json_text_at(value, "stream") ?: "" };
	struct found found = { 0 };
	const char *key;
	json_t *child;
	size_t index;
	bool any = false;

	snprintf(entry.origin, sizeof(entry.origin), "%s", origin);
	search(value, "", 0, &found);
	add_names(&found, entry.origin);

	CLEANUP_FREE char *bytes = found.bytes ? text_of_bytes(found.bytes) : NULL;
	entry.text = found.record && !(found.message && holds_record(found.message))
			     ? found.record
			     : found.message ?: bytes;
	/* Loki's entry is a pair of a time and a line. */
	if (json_array_size(value) >= 2 && json_is_string(json_array_get(value, 0)) &&
	    is_digit(*json_string_value(json_array_get(value, 0))))
		entry.text = json_string_value(json_array_get(value, 1));
	if (entry.text) {
		entry.partial = says(value, "logtag", "P") || says(value, "_p", "P") ||
				says(value, "CONTAINER_PARTIAL_MESSAGE", "true");
		entry.from_docker = json_object_get(value, "log") && *entry.stream &&
				    json_object_get(value, "time") && json_object_size(value) <= 4;
		visit->handle(visit->context, &entry);
		return true;
	}
	if (depth == 2 * DEEPEST)
		return false;
	json_array_foreach(value, index, child)
		any |= visit_value(visit, child, origin, depth + 1);
	json_object_foreach(value, key, child)
		if (json_is_array(child) || json_is_object(child))
			any |= visit_value(visit, child,
					   json_is_array(child) ? entry.origin : origin, depth + 1);
	return any;
}

bool service_entries_visit(json_t *value, service_entry_handler *handle, void *context)
{
	return visit_value(&(struct visit){ handle, context }, value, "", 0);
}

bool service_line_opens_entries(const char *line)
{
	static const char *const keys[] = { "\"events\"", "\"entries\"", "\"hits\"",   "\"data\"",
					    "\"logs\"",   "\"result\"",  "\"results\"" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (scan_text(&line, keys[i]))
			return strchr(line, '[') && !strchr(line, ']');
	return false;
}

bool service_key_holds_message(const char *key)
{
	return is_one_of(key, message_keys);
}
