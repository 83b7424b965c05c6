/*
 * Reads the .hp file of `+RTS -hT` and the other -h flags. After a header, each sample is a line
 * "BEGIN_SAMPLE SECONDS", a line "BAND<tab>BYTES" for each band, and "END_SAMPLE SECONDS".
 */
#include <stdlib.h>

#include "base/text.h"
#include "input/heap/formats.h"

#define HP_START "JOB \""
#define LONGEST_LINE 16384

struct profile {
	struct heap_bands *bands;
	int64_t sample_ns; /* UNMEASURED outside a sample. */
	int64_t bad_lines;
};

/* False at the end of the file. */
static bool read_line(struct byte_source *source, char *line, bool *too_long)
{
	size_t length = 0;
	int byte;

	*too_long = false;
	while ((byte = byte_source_next(source)) != '\n' && byte != EOF) {
		*too_long |= length == LONGEST_LINE;
		if (!*too_long)
			line[length++] = (char)byte;
	}
	while (length && (line[length - 1] == '\r' || line[length - 1] == ' '))
		length--;
	line[length] = '\0';
	return byte != EOF || length;
}

static bool read_band(struct profile *profile, char *line)
{
	char *digits = line + strlen(line), *end;

	while (digits > line && digits[-1] >= '0' && digits[-1] <= '9')
		digits--;
	for (end = digits; end > line && (end[-1] == '\t' || end[-1] == ' ');)
		end--;

	int64_t bytes = measure_checked(strtoll(digits, NULL, 10));
	if (!*digits || end == digits || !measured(bytes))
		return false;
	*end = '\0';
	heap_bands_add(profile->bands, line, bytes);
	return true;
}

static bool take_line(struct profile *profile, char *line)
{
	if (text_starts_with(line, "BEGIN_SAMPLE ")) {
		double seconds = strtod(line + strlen("BEGIN_SAMPLE "), NULL);
		bool is_valid = seconds >= 0 && seconds < 1e9,
		     was_open = measured(profile->sample_ns);

		heap_bands_drop_sample(profile->bands);
		profile->sample_ns = is_valid ? (int64_t)(seconds * 1e9 + 0.5) : UNMEASURED;
		return is_valid && !was_open;
	}
	if (!measured(profile->sample_ns))
		return !*line || text_starts_with(line, "DATE ") ||
		       text_starts_with(line, "MARK ") ||
		       !strcmp(line, "SAMPLE_UNIT \"seconds\"") ||
		       !strcmp(line, "VALUE_UNIT \"bytes\"");
	if (!text_starts_with(line, "END_SAMPLE"))
		return !*line || read_band(profile, line);
	heap_bands_end_sample(profile->bands, profile->sample_ns);
	profile->sample_ns = UNMEASURED;
	return true;
}

static struct error *read_profile(struct byte_source *source, struct heap_receiver receiver)
{
	struct profile profile = { receiver.bands, UNMEASURED, 0 };
	char line[LONGEST_LINE + 1];
	bool too_long;

	read_line(source, line, &too_long);
	const char *job = line + strnlen(line, strlen(HP_START));
	profile.bands->description = must_format("%.*s", (int)strcspn(job, "\""), job);
	while (read_line(source, line, &too_long))
		profile.bad_lines += too_long || !take_line(&profile, line);
	if (measured(profile.sample_ns))
		strings_add(&profile.bands->notes, "The last sample is cut off, and is left out.");
	if (profile.bad_lines)
		strings_take(&profile.bands->notes,
			     must_format("Lines that could not be read: %lld.",
					 (long long)profile.bad_lines));
	if (!profile.bands->samples)
		return error_new("it has no complete sample; `+RTS -i0.01` samples more often");
	return NULL;
}

const struct heap_format ghc_hp_format = { HP_START, read_profile };
