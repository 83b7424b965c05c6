#include "analysis/notes.h"

#include <stdlib.h>
#include <string.h>

#define MOST_IN_GROUP 20
#define MOST_GROUPS 10000

struct note_group {
	struct merged_note *last;
	size_t count;
};

/* A note of format 1 has no code, so its text without the numbers is used as one. */
static char *group_name(const struct note *note)
{
	char *name = must_strdup(note->code ?: note->text), *end = name;

	for (const char *c = name; *c; c++)
		if (!strchr("0123456789,.", *c))
			*end++ = *c;
	*end = '\0';
	return name;
}

/* NULL if there is no room. Warnings and notes about the whole recording have room of their own. */
static struct note_group *group_of(struct notes *notes, const struct note *note)
{
	CLEANUP_FREE char *name = group_name(note);
	bool matters = !note->process || note->severity == NOTE_WARNING;
	struct note_group *group = dictionary_find(&notes->groups, name, strlen(name) + 1);

	if (!group && notes->groups.values.count < (matters ? 2 * MOST_GROUPS : MOST_GROUPS))
		group = dictionary_add(&notes->groups, name, strlen(name) + 1, sizeof(*group));
	return group;
}

/* NULL if it was only counted. */
static struct merged_note *add_text(struct notes *notes, const struct note *note)
{
	struct note_group *group = group_of(notes, note);

	if (!group) {
		notes->left_out++;
		return NULL;
	}
	if (group->count == MOST_IN_GROUP) {
		group->last->similar_left_out++;
		return NULL;
	}
	group->count++;
	group->last = dictionary_add(&notes->by_text, note->text, strlen(note->text) + 1,
				     sizeof(*group->last));
	group->last->text = must_strdup(note->text);
	group->last->code = must_strdup(note->code);
	group->last->severity = note->severity;
	group->last->process = note->process;
	return group->last;
}

void notes_add(struct notes *notes, const struct note *note)
{
	struct merged_note *merged =
		dictionary_find(&notes->by_text, note->text, strlen(note->text) + 1)
			?: add_text(notes, note);
	const int64_t sender[] = { (intptr_t)merged, note->process };

	if (merged)
		measure_add(&merged->count, note->count);
	if (merged && note->process && !dictionary_find(&notes->senders, sender, sizeof(sender))) {
		dictionary_add(&notes->senders, sender, sizeof(sender), 1);
		merged->process_count++;
	}
}

void notes_deinit(struct notes *notes)
{
	ARRAY_FOR_EACH(note, notes->by_text.values) {
		free(((struct merged_note *)*note)->text);
		free(((struct merged_note *)*note)->code);
	}
	dictionary_deinit(&notes->by_text);
	dictionary_deinit(&notes->groups);
	dictionary_deinit(&notes->senders);
}
