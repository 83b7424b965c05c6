#include "logs/broken_line.h"

#include "logs/formats.h"

#define MOST_PIECES 8

bool broken_line_begin(struct broken_line *broken, const struct log_format *format,
		       struct line line, size_t own_length)
{
	if (line.length >= LONGEST_JOINED_LINE)
		return false;
	broken->format = format;
	broken->own_length = own_length;
	broken->pieces = 1;
	memcpy(broken->spaced, line.text, line.length + 1);
	memcpy(broken->tight, line.text, line.length + 1);
	return true;
}

static bool join(struct broken_line *broken, const char *start, size_t length, const char *gap,
		 struct line *line)
{
	int size = snprintf(broken->joined, sizeof(broken->joined), "%.*s%s%s", (int)length, start,
			    gap, line->text);
	struct line joined = { broken->joined, (size_t)size, line->unterminated, 0 };
	struct log_record record;

	if (joined.length >= sizeof(broken->joined) ||
	    !broken->format->find_record(joined, &record) || record.role != RECORD_PAUSE)
		return false;
	*line = joined;
	return true;
}

enum joining broken_line_add(struct broken_line *broken, struct line *line)
{
	size_t spaced = strlen(broken->spaced), tight = strlen(broken->tight);
	struct log_record record;

	if (log_format_of_record(*line, broken->format, &record) || log_format_of_banner(*line))
		return JOINING_FAILED;
	if (join(broken, broken->spaced, spaced, " ", line) ||
	    join(broken, broken->tight, tight, "", line) ||
	    join(broken, broken->tight, broken->own_length, " ", line) ||
	    join(broken, broken->tight, broken->own_length, "", line))
		return JOINING_DONE;
	if (++broken->pieces == MOST_PIECES || spaced + line->length + 1 >= LONGEST_JOINED_LINE)
		return JOINING_FAILED;
	if (line->length) {
		broken->spaced[spaced] = ' ';
		memcpy(broken->spaced + spaced + 1, line->text, line->length + 1);
		memcpy(broken->tight + tight, line->text, line->length + 1);
	}
	return JOINING_GOES_ON;
}
