#include "input/times.h"

#include <ctype.h>
#include <strings.h>

#include "base/memory.h"
#include "logs/scan.h"

#define DIGITS "0123456789"
#define FEWEST_UNIX_TIME_DIGITS 10

/* The words are separated by spaces, and there is one at each end. */
static bool scan_word_of(const char **at, const char *words)
{
	char word[16] = " ";
	size_t length = 0;

	while (isalnum((unsigned char)(*at)[length]))
		length++;
	if (!length || length + 3 > sizeof(word) ||
	    ((*at)[length] == '-' && (*at)[length + 1] != ' '))
		return false;
	memcpy(word + 1, *at, length);
	word[length + 1] = ' ';
	if (!strcasestr(words, word))
		return false;
	*at += length;
	return true;
}

bool scan_level_word(const char **at)
{
	return scan_word_of(at, " trace debug info notice warn warning error severe status stdout "
				"stderr out err ");
}

static bool scan_minutes(const char **at)
{
	const char *c = *at;

	if (!scan_shape(&c, "99:99") || isalnum((unsigned char)*c))
		return false;
	*at = c;
	return true;
}

static bool scan_time_of_day(const char **at)
{
	if (!scan_shape(at, "99:99:99") && !scan_shape(at, "9:99:99") && !scan_minutes(at))
		return false;
	if ((**at == '.' || **at == ',' || **at == ':') && is_digit((*at)[1]))
		*at += 1 + strspn(*at + 1, DIGITS);
	(void)(scan_text(at, "Z") || scan_shape(at, "+99:99") || scan_shape(at, "-99:99") ||
	       scan_shape(at, "+9999") || scan_shape(at, "-9999"));
	return true;
}

static bool scan_date(const char **at)
{
	static const char *const shapes[] = {
		"9999-99-99",  "9999/99/99", "9999.99.99", "99/AAA/9999",
		"99-AAA-9999", "99/99/9999", "99.99.9999", "99-99-9999",
		"9/99/9999",   "99/9/9999",  "9/9/9999",   "99/99/99",
	};

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		if (scan_shape(at, shapes[i])) {
			const char *time = *at + 1;

			if (**at && strchr("T_:-", **at) && scan_time_of_day(&time))
				*at = time;
			return true;
		}
	}
	return false;
}

/* "03-09 10:15:00" and "I0309 10:15:00" would be names, but for the time. */
static bool scan_short_date(const char **at)
{
	const char *c = *at;

	if (!(scan_shape(&c, "99-99 ") || scan_shape(&c, "A9999 ") || scan_shape(&c, "99999999 ") ||
	      scan_shape(&c, "99999999T")) ||
	    !scan_time_of_day(&c))
		return false;
	*at = c;
	return true;
}

static bool scan_month_and_day(const char **at)
{
	const char *c = *at;
	bool day_first = scan_shape(&c, "99 ") || scan_shape(&c, "9 ");

	if (!scan_word_of(&c, " jan feb mar apr may jun jul aug sep oct nov dec january "
			      "february march april june july august september october november "
			      "december "))
		return false;
	*at = c;
	scan_spaces(&c);
	if (!day_first && (scan_shape(&c, "99") || scan_shape(&c, "9")))
		*at = c;
	return true;
}

/* A Unix time, or seconds with three decimals or more. An IP address is neither. */
static bool scan_seconds(const char **at)
{
	size_t whole = strspn(*at, DIGITS);
	size_t decimals = (*at)[whole] == '.' ? strspn(*at + whole + 1, DIGITS) : 0;
	const char *end = *at + whole + (decimals ? decimals + 1 : 0);

	if (!whole || (whole < FEWEST_UNIX_TIME_DIGITS && decimals < 3) || *end == '.' ||
	    (!decimals && isalpha((unsigned char)*end)))
		return false;
	*at = end;
	return true;
}

bool scan_any_time(const char **at)
{
	if (is_digit(**at) && (scan_date(at) || scan_time_of_day(at) || scan_seconds(at)))
		return true;
	return scan_short_date(at) || scan_month_and_day(at) ||
	       scan_word_of(at, " mon tue wed thu fri sat sun am pm utc gmt ");
}
