#include "input/prefixes.h"

#include <ctype.h>
#include <stdlib.h>

#include "input/times.h"
#include "logs/scan.h"

#define MASK '\1'
#define SHORTEST_ID 8

struct prefix {
	int64_t count;
	bool steady, is_in_sequence;
	size_t length;
	char text[]; /* The key, a NUL, and the name. */
};

struct key {
	enum masking masking;
	const char *start, *at;
	char text[LONGEST_KEY + 1];
	size_t length;
};

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || c == '-' || c == '_' || c == '.' || c == '/';
}

static bool scan_masked(const char **at, enum masking masking)
{
	size_t digits = strspn(*at, "0123456789"), id = strspn(*at, "0123456789abcdefABCDEF-");
	size_t length = masking >= MASK_IDS && id >= SHORTEST_ID ? id
			: masking >= MASK_NUMBERS                ? digits
								 : 0;

	if (scan_any_time(at) || scan_level_word(at))
		return true;
	if (!length || isalnum((unsigned char)(*at)[length]))
		return false;
	*at += length;
	return true;
}

/* Adds one character. Padding varies, so a space counts only where it ends a name. */
static bool extend_key(struct key *key)
{
	if (!key->length || !isalnum((unsigned char)key->text[key->length - 1]))
		scan_spaces(&key->at);
	if (!*key->at || key->length == LONGEST_KEY)
		return false;

	bool starts_word = isalnum((unsigned char)*key->at) &&
			   (key->at == key->start || !is_in_name(key->at[-1]));
	if (starts_word && scan_masked(&key->at, key->masking))
		key->text[key->length++] = MASK;
	else
		key->text[key->length++] = *key->at++;
	return true;
}

/* The words of the key, without the marks around them. A pid keeps its brackets. */
static void write_name(const struct key *key, char *name)
{
	const char *start = name;
	bool gap = false;

	for (size_t i = 0; i < key->length; i++) {
		char c = key->text[i];
		bool in_pid =
			!gap && name > start &&
			is_digit(*(c == '[' ? &key->text[i + 1] : name - 1)) &&
			(c == '[' || (c == ']' && memchr(start, '[', (size_t)(name - start))));

		if (!in_pid && !isalnum((unsigned char)c) && (unsigned char)c < 0x80 &&
		    (gap || name == start || !is_in_name(c))) {
			gap = true;
			continue;
		}
		if (gap && name > start)
			*name++ = ' ';
		*name++ = c;
		gap = false;
	}
}

static struct prefix *count_prefix(struct prefixes *prefixes, const char *text,
				   enum masking masking)
{
	struct dictionary *seen = &prefixes->seen[masking];
	struct key key = { .masking = masking, .start = text, .at = text };

	while (extend_key(&key))
		continue;

	struct prefix *prefix = dictionary_find(seen, key.text, key.length);
	if (!prefix && key.length && !*key.at && seen->values.count <= MOST_ORIGINS) {
		prefix = dictionary_add(seen, key.text, key.length,
					sizeof(*prefix) + 2 * (key.length + 1));
		prefix->length = key.length;
		memcpy(prefix->text, key.text, key.length);
		write_name(&key, prefix->text + key.length + 1);
	}
	if (prefix)
		prefix->count++;
	return prefix;
}

void prefixes_learn(struct prefixes *prefixes, struct line line, const struct log_record *record)
{
	prefixes->records++;
	if (record->start == line.text) {
		prefixes->bare_records++;
		return;
	}

	CLEANUP_FREE char *text = must(strndup(line.text, (size_t)(record->start - line.text)));
	struct prefix *prefix = count_prefix(prefixes, text, MASK_TIMES);

	if (prefix) {
		prefixes->alternate |= prefix != prefixes->previous && prefix->count > 1;
		prefixes->previous = prefix;
	}
	if (prefix && record->in_sequence) {
		prefixes->alternate_in_sequence |=
			prefix != prefixes->previous_in_sequence && prefix->is_in_sequence;
		prefixes->previous_in_sequence = prefix;
		prefix->is_in_sequence = true;
	}
	count_prefix(prefixes, text, MASK_NUMBERS);
	count_prefix(prefixes, text, MASK_IDS);
}

/* What follows a shorter prefix is the program's own output. Returns how many others there are. */
static int64_t mark_steady(struct dictionary *seen)
{
	int64_t count = 0;

	ARRAY_FOR_EACH(value, seen->values) {
		struct prefix *prefix = *value;

		prefix->steady = true;
		for (size_t length = 1; prefix->steady && length < prefix->length; length++)
			prefix->steady = !dictionary_find(seen, prefix->text, length);
		count += prefix->steady;
	}
	return count;
}

bool prefixes_settle(struct prefixes *prefixes)
{
	int64_t counts[MASKING_COUNT], prefixed = prefixes->records - prefixes->bare_records;
	bool recur = false;

	/* Beside bare records, such text is the program's own. A few lines may have been cut. */
	if (prefixes->bare_records * 10 > prefixes->records &&
	    (prefixes->bare_records > 1 || prefixed < 3))
		return false;
	for (enum masking masking = MASK_TIMES; !recur && masking < MASKING_COUNT; masking++) {
		counts[masking] = mark_steady(&prefixes->seen[masking]);
		recur = counts[masking] <= MOST_ORIGINS &&
			(counts[masking] == 1 || counts[masking] * 5 <= prefixed * 4);
		if (recur)
			prefixes->masking = masking;
	}
	ARRAY_FOR_EACH(value, prefixes->seen[prefixes->masking].values) {
		struct prefix *prefix = *value;

		/* In doubt, a prefix shows by its time, or by the mark that ends it. */
		if (!recur || prefixes->bare_records)
			prefix->steady &= strchr("|]:>", prefix->text[prefix->length - 1]) ||
					  (recur && strchr(prefix->text, MASK));
		if (!prefix->steady)
			continue;
		prefixes->steady_count++;
		prefixes->steady_lengths[prefix->length] = true;
		if (prefix->length > prefixes->longest)
			prefixes->longest = prefix->length;
	}
	return prefixes->longest;
}

const char *prefixes_strip(const struct prefixes *prefixes, struct line *line)
{
	struct key key = { .masking = prefixes->masking, .start = line->text, .at = line->text };

	while (key.length < prefixes->longest && extend_key(&key)) {
		const struct prefix *prefix =
			prefixes->steady_lengths[key.length]
				? dictionary_find(&prefixes->seen[key.masking], key.text,
						  key.length)
				: NULL;

		if (prefix && prefix->steady) {
			scan_spaces(&key.at);
			line->length -= (size_t)(key.at - line->text);
			line->text = key.at;
			return prefix->text + prefix->length + 1;
		}
	}
	return NULL;
}

void prefixes_deinit(struct prefixes *prefixes)
{
	for (size_t i = 0; i < MASKING_COUNT; i++)
		dictionary_deinit(&prefixes->seen[i]);
}
