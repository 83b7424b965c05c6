#include "bench/side.h"

#include <ctype.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wordexp.h>

#include "base/text.h"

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

struct error *side_parse(const char *text, struct side *side)
{
	const char *separator = strstr(text, "::");

	/* In `ruby -e 'A::B'` it is not the separator. */
	if (separator && strcspn(text, "'\"") < (size_t)(separator - text))
		separator = NULL;
	*side = (struct side){
		.name = must(strndup(text, separator ? (size_t)(separator - text) : strlen(text))),
		.command = must_strdup(separator ? separator + 2 : text),
	};
	return error_wrap(*side->name ? split_words(side) : error_new("its name is empty"),
			  "cannot use the side \"%s\"", text);
}

void side_deinit(struct side *side)
{
	free(side->name);
	free(side->command);
	strings_clear(&side->assignments);
	strings_clear(&side->words);
}

struct error *benchmark_find(const char *path, struct benchmark *benchmark)
{
	struct stat status;
	bool folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
	CLEANUP_FREE char *script = must_format(folder ? "%s/benchmark.rb" : "%s", path);

	*benchmark = (struct benchmark){ .script = realpath(script, NULL) };
	if (!benchmark->script)
		return error_from_errno("cannot find the benchmark %s", script);

	CLEANUP_FREE char *copy = must_strdup(benchmark->script);
	bool named_by_folder = text_ends_with(copy, "/benchmark.rb");
	benchmark->name = must_strdup(basename(named_by_folder ? dirname(copy) : copy));
	if (text_ends_with(benchmark->name, ".rb"))
		*strrchr(benchmark->name, '.') = '\0';
	return NULL;
}

void benchmark_deinit(struct benchmark *benchmark)
{
	free(benchmark->name);
	free(benchmark->script);
}
