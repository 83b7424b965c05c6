#include "input/service_line.h"

#include "base/memory.h"
#include "logs/scan.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.@-"

static json_t *scan_json(const char **at)
{
	json_error_t end;
	json_t *value = json_loads(*at, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &end);

	if (value)
		*at += end.position;
	return value;
}

static bool starts_object(const char *at)
{
	return *at == '{' && at[1 + strspn(at + 1, " ")] == '"';
}

/* Firehose writes its batches with nothing between them. */
static json_t *parse_objects(const char *at)
{
	json_t *first = scan_json(&at);

	if (!first || !starts_object(at))
		return first;

	json_t *all = json_pack("[o]", first);
	while (starts_object(at) && json_array_append_new(all, scan_json(&at)) == 0)
		continue;
	return all;
}

/* What jq prints without -r, or an item of a list. */
static json_t *parse_string(const char *at)
{
	json_auto_t *text = scan_json(&at);

	return text && (!*at || !strcmp(at, ",")) ? json_pack("{sO}", "message", text) : NULL;
}

/* key=value key="value". Without quotes around the message, the rest is an ordinary prefix. */
static json_t *parse_logfmt(const char *at)
{
	json_auto_t *fields = json_object();

	while (*at) {
		const char *key = at;
		size_t length = strspn(key, KEY_CHARACTERS);

		at += length;
		if (!length || !scan_text(&at, "="))
			return NULL;

		size_t bare = *at == '"' ? 0 : strcspn(at, " ");
		json_t *value = *at == '"' ? scan_json(&at) : json_stringn_nocheck(at, bare);
		if (json_object_setn_new_nocheck(fields, key, length, value) != 0)
			return NULL;
		at += bare;
		scan_spaces(&at);
	}
	return json_incref(fields);
}

/* `aws logs --output text` ends each line with the event's time, in milliseconds. */
static json_t *parse_aws_text(const char *text)
{
	const char *end = strrchr(text, ' '), *time = end + 1;

	if (!scan_shape(&time, "9999999999999") || *time)
		return NULL;
	return json_pack("{so}", "message", json_stringn_nocheck(text, (size_t)(end - text)));
}

json_t *service_line_parse(const char *text, bool was_prefixed)
{
	if (starts_object(text + (*text == '[')))
		return parse_objects(text);
	if (*text == '"')
		return parse_string(text);
	if (scan_text(&(const char *){ text }, "EVENTS "))
		return parse_aws_text(text);
	if (*text == '[')
		return NULL;

	const char *end = text + strspn(text, KEY_CHARACTERS);
	if (*end == '=' &&
	    (strstr(text, "msg=\"") || strstr(text, "message=\"") || strstr(text, "log=\"")))
		return parse_logfmt(text);
	/* Fluentd writes a time, a tag and the entry. */
	if (was_prefixed && *end == ' ' && starts_object(end + 1)) {
		json_t *entry = parse_objects(end + 1);

		json_object_set_new(entry, "tag", json_stringn(text, (size_t)(end - text)));
		return entry;
	}
	return NULL;
}
