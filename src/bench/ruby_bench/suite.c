#include "bench/ruby_bench/suite.h"

#include <fnmatch.h>
#include <regex.h>

#include "base/text.h"
#include "bench/ruby_bench/entries.h"
#include "bench/ruby_bench/variables.h"

#define RACTOR_HARNESS "harness-ractor"

enum match { MATCH_NONE, MATCH_PATTERN, MATCH_NAME };

static struct error *compile(const char *filter, regex_t *regex)
{
	const char *end = strrchr(filter, '/');
	char problem[128];

	if (end == filter || end[1 + strspn(end + 1, "i")])
		return error_new("cannot use the pattern %s: write it as /REGEX/ or /REGEX/i",
				 filter);

	CLEANUP_FREE char *source = must(strndup(filter + 1, (size_t)(end - filter) - 1));
	int result = regcomp(regex, source, REG_EXTENDED | REG_NOSUB | (end[1] ? REG_ICASE : 0));
	if (!result)
		return NULL;
	regerror(result, regex, problem, sizeof(problem));
	return error_new("cannot use the pattern %s: %s", filter, problem);
}

static enum match match_of(const struct suite_entry *entry, const char *filter,
			   const regex_t *regex)
{
	if (text_equal(filter, entry->name) || text_equal(filter, entry->folder))
		return MATCH_NAME;
	if (regex ? regexec(regex, entry->name, 0, NULL, 0) : fnmatch(filter, entry->name, 0))
		return MATCH_NONE;
	return MATCH_PATTERN;
}

/* Raises each entry's match to what the filter gives it. */
static struct error *apply_filter(const struct suite_entries *entries, const char *filter,
				  enum match *matches)
{
	bool is_regex = *filter == '/', found = false;
	regex_t regex;
	struct error *err = is_regex ? compile(filter, &regex) : NULL;

	if (err)
		return err;
	for (size_t i = 0; i < entries->count; i++) {
		enum match match = match_of(&entries->items[i], filter, is_regex ? &regex : NULL);

		found |= match != MATCH_NONE;
		matches[i] = match > matches[i] ? match : matches[i];
	}
	if (is_regex)
		regfree(&regex);
	return found ? NULL
		     : error_new("no benchmark of the suite matches '%s'; give a name from its "
				 "folder "
				 "benchmarks/, without .rb, or a pattern such as 'liquid-*'",
				 filter);
}

static struct error *apply_filters(const struct suite_entries *entries,
				   const struct strings *filters, enum match *matches)
{
	struct error *err = NULL;

	for (size_t i = 0; !err && i < filters->count; i++)
		err = apply_filter(entries, filters->items[i], matches);
	return err;
}

static void add_once(struct strings *list, const char *text)
{
	if (strings_find(list, text) == list->count)
		strings_add(list, text);
}

static void add_categories(const struct suite_entry *entry, struct strings *categories)
{
	add_once(categories, entry->category ?: "other");
	if (entry->ractor || entry->ractor_only)
		add_once(categories, "ractor");
	if (entry->ractor_only)
		add_once(categories, "ractor-only");
}

static struct error *check_categories(const struct suite_entries *entries,
				      const struct strings *wanted)
{
	CLEANUP(strings_clear) struct strings known = { 0 };

	ARRAY_FOR_EACH(entry, *entries)
		add_categories(entry, &known);
	ARRAY_FOR_EACH(category, *wanted) {
		if (strings_find(&known, *category) < known.count)
			continue;
		CLEANUP_FREE char *list = known.count ? text_shell_join(known.items) : NULL;

		return error_new("the suite has no category '%s'; it has: %s", *category,
				 list ?: "none");
	}
	return NULL;
}

/* A benchmark that is only for Ractors runs if it is asked for, by its name or its category. */
static bool is_chosen(const struct suite_entry *entry, const struct suite_selection *selection,
		      enum match match)
{
	CLEANUP(strings_clear) struct strings own = { 0 };

	if (selection->names.count && match == MATCH_NONE)
		return false;
	if (!selection->categories.count)
		return match == MATCH_NAME ||
		       !(entry->ractor_only ||
			 (entry->ractor && text_equal(entry->harness, RACTOR_HARNESS)));
	add_categories(entry, &own);
	ARRAY_FOR_EACH(category, selection->categories)
		if (strings_find(&own, *category) < own.count)
			return true;
	return false;
}

static bool asks_only_for_ractors(const struct strings *categories)
{
	ARRAY_FOR_EACH(category, *categories)
		if (!text_equal(*category, "ractor") && !text_equal(*category, "ractor-only"))
			return false;
	return categories->count > 0;
}

/* Our harness measures all that "harness" and "harness-gc" do. */
static struct error *add_entry(const struct suite_entry *entry, bool for_ractors,
			       struct benchmarks *benchmarks, struct strings *notes)
{
	const char *harness = entry->harness ?: for_ractors ? RACTOR_HARNESS : "harness";
	struct benchmark *benchmark = ARRAY_PUSH(*benchmarks);

	benchmark->name = must_strdup(entry->name);
	benchmark->script = must_strdup(entry->script);
	benchmark->unpinned = entry->no_pinning || entry->ractor_only || for_ractors;
	if (text_equal(harness, RACTOR_HARNESS))
		return ruby_bench_repeat_for_ractor_counts(benchmarks);
	if (!text_equal(harness, "harness") && !text_equal(harness, "harness-gc"))
		strings_take(notes, must_format("benchmarks.yml gives %s the harness %s, which "
						"pausewatch lacks: it ran with the default one.",
						entry->name, harness));
	return NULL;
}

struct error *suite_select(const struct suite_selection *selection, struct benchmarks *benchmarks,
			   struct strings *notes)
{
	CLEANUP(suite_entries_deinit) struct suite_entries entries = { 0 };
	struct error *err = suite_entries_read(selection->checkout, &entries);
	CLEANUP_FREE enum match *named = must_calloc(entries.count, sizeof(*named));
	CLEANUP_FREE enum match *excluded = must_calloc(entries.count, sizeof(*excluded));
	bool for_ractors = asks_only_for_ractors(&selection->categories);

	if (!err)
		err = check_categories(&entries, &selection->categories);
	if (!err)
		err = apply_filters(&entries, &selection->names, named);
	if (!err)
		err = apply_filters(&entries, &selection->excluded, excluded);
	for (size_t i = 0; !err && i < entries.count; i++)
		if (!excluded[i] && is_chosen(&entries.items[i], selection, named[i]))
			err = add_entry(&entries.items[i], for_ractors, benchmarks, notes);
	if (!err && !benchmarks->count)
		return error_new(
			"no benchmark of %s is left by these names, categories and "
			"exclusions; those that are only for Ractors need --category ractor",
			selection->checkout);
	return err;
}

void suite_selection_deinit(struct suite_selection *selection)
{
	strings_clear(&selection->names);
	strings_clear(&selection->excluded);
	strings_clear(&selection->categories);
}
