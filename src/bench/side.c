#include "bench/side.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#include "runtimes/runtime.h"

static bool is_assignment(const char *word)
{
	const char *c = word;

	while (isalnum((unsigned char)*c) || *c == '_')
		c++;
	return c > word && *c == '=' && !isdigit((unsigned char)*word);
}

static struct error *split_words(struct side *side)
{
	wordexp_t split;
	int result = wordexp(side->command, &split, WRDE_NOCMD | WRDE_UNDEF);

	if (result == WRDE_BADCHAR || result == WRDE_CMDSUB)
		return error_new(
			"no shell runs it, so quote any of |&;<>(){}` or wrap it in sh -c");
	if (result == WRDE_BADVAL)
		return error_new("it uses a variable that is not set");
	if (result)
		return error_new("a quote is not closed");
	for (size_t i = 0; i < split.we_wordc; i++) {
		bool leading = !side->words.count && is_assignment(split.we_wordv[i]);

		strings_add(leading ? &side->assignments : &side->words, split.we_wordv[i]);
	}
	wordfree(&split);
	return side->words.count ? NULL : error_new("it has no command");
}

/* Whether a shell's quote opens before the end, as in `ruby -e 'A::B'`. One in "Bob's" does not. */
static bool has_opening_quote(const char *text, const char *end)
{
	const char *word = text;

	for (const char *c = text; c < end; c++) {
		if (*c == ' ')
			word = c + 1;
		if (*c == '"' || (*c == '\'' && (c == word || *word == '-' || is_assignment(word))))
			return true;
	}
	return false;
}

struct error *side_parse(const char *text, struct side *side)
{
	const char *separator = strstr(text, "::");

	if (separator && has_opening_quote(text, separator))
		separator = NULL;
	*side = (struct side){
		.name = must(strndup(text, separator ? (size_t)(separator - text) : strlen(text))),
		.command = must_strdup(separator ? separator + 2 : text),
	};
	return error_wrap(*side->name ? split_words(side) : error_new("its name is empty"),
			  "cannot use the side \"%s\"", text);
}

struct error *side_parse_server(const char *text, struct side *side)
{
	/* No process inherits this: a server and its load each get a PORT of their own. */
	setenv("PORT", SIDE_PORT_MARK, 1);
	return side_parse(text, side);
}

void side_deinit(struct side *side)
{
	free(side->name);
	free(side->command);
	strings_clear(&side->assignments);
	strings_clear(&side->words);
}

const char *side_default_command(void)
{
	const struct runtime *const *runtime = runtimes;

	while (!(*runtime)->default_bench_command)
		runtime++;
	return (*runtime)->default_bench_command;
}
