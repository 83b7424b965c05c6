#include "input/regrouping.h"

#include <stdlib.h>

#define MOST_HELD_BYTES ((size_t)4 << 20)

struct held_line {
	char *text;
	int64_t number;
};

bool order_vote_take(void *self, struct line line, int64_t)
{
	struct order_vote *vote = self;

	if (!line.length)
		return true;
	vote->in_order += vote->format->shows_order(vote->previous, line.text) -
			  vote->format->shows_order(line.text, vote->previous);
	snprintf(vote->previous, sizeof(vote->previous), "%s", line.text);
	return true;
}

static bool release(struct regrouping *regrouping)
{
	bool goes_on = true;

	while (regrouping->held.count) {
		struct held_line held = regrouping->held.items[--regrouping->held.count];
		struct line line = { .text = held.text, .length = strlen(held.text) };

		goes_on = goes_on && regrouping->take(regrouping->context, line, held.number);
		free(held.text);
	}
	regrouping->held_bytes = 0;
	return goes_on;
}

bool regrouping_take(void *self, struct line line, int64_t number)
{
	struct regrouping *regrouping = self;
	const struct log_format *format = regrouping->format;
	struct log_record record;
	bool is_first = format->find_record(line, &record) ? record.start == line.text
							   : format->recognises(line);

	*ARRAY_PUSH(regrouping->held) = (struct held_line){ must_strdup(line.text), number };
	regrouping->held_bytes += sizeof(struct held_line) + line.length;
	return (!is_first && regrouping->held_bytes < MOST_HELD_BYTES) || release(regrouping);
}

void regrouping_finish(struct regrouping *regrouping)
{
	release(regrouping);
	free(regrouping->held.items);
}
