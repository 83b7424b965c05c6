#include "base/text.h"

#include "base/quantity.h"
#include "output/format/csv.h"
#include "output/format/document.h"
#include "output/format/label.h"
#include "test.h"

static void assert_takes(char *text, const char *expected)
{
	CLEANUP_FREE char *owned = text;

	assert_string_equal(owned, expected);
}

static void small_times_keep_their_digits(void **)
{
	assert_string_equal(label_ms(350000).text, "0.350");
	assert_string_equal(label_ms(4120).text, "0.00412");
	assert_string_equal(label_mean_ms(NS_PER_MS, 3).text, "0.333");
	assert_string_equal(label_ms(812345678).text, "812.3");
	assert_string_equal(label_ms(UNMEASURED).text, "unknown");
	assert_string_equal(label_mean_ms(0, 0).text, "n/a");
	assert_string_equal(label_count(1234567).text, "1,234,567");
	assert_string_equal(label_percent(0.99999).text, ">99.9%");
	assert_string_equal(label_percent(0.000001).text, "<0.01%");
}

static void text_cannot_steer_a_terminal(void **)
{
	assert_takes(text_printable("a\033[2Jb\tc"), "a\xef\xbf\xbd[2Jb c");
	assert_takes(text_printable("\xc2\x9b"), "\xef\xbf\xbd");
	assert_takes(text_valid("caf\xe9"), "caf\xef\xbf\xbd");
	assert_takes(text_valid("\xc0\xaf"), "\xef\xbf\xbd\xef\xbf\xbd");
	assert_takes(text_shortened("日本語のタイトル", 9), "日本語...");
}

static void text_cannot_become_markup_or_a_formula(void **)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	struct document document = { .out = out, .markdown = true };
	struct csv csv = { .out = out };

	struct section section = { 0 };
	section_paragraph(&section, "%s", "<b>|*x* RUBY_GC _y_ @me");
	document_print(&document, &section);
	csv_text(&csv, "=1+1");
	csv_text(&csv, "a,\"b\"");
	csv_count(&csv, UNMEASURED);
	csv_ms(&csv, 1500);
	fclose(out);
	assert_takes(text, "\\<b\\>\\|\\*x\\* RUBY_GC \\_y\\_ @&#8203;me\n"
			   "'=1+1,\"a,\"\"b\"\"\",,0.001500");
}

static void quantities_are_read_whole_or_not_at_all(void **)
{
	static const char *const bad[] = { "", "s", "-1", "1x", "1e3", "nan", "1..2", "9999999d" };
	int64_t value;

	assert_true(quantity_duration("1h30m", &value));
	assert_int_equal(value, 5400 * NS_PER_S);
	assert_true(quantity_duration("0.25", &value));
	assert_int_equal(value, 250 * NS_PER_MS);
	assert_true(quantity_size("1.5MB", &value));
	assert_int_equal(value, 1572864);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(quantity_duration(bad[i], &value));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(small_times_keep_their_digits),
		cmocka_unit_test(text_cannot_steer_a_terminal),
		cmocka_unit_test(text_cannot_become_markup_or_a_formula),
		cmocka_unit_test(quantities_are_read_whole_or_not_at_all),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
