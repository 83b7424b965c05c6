/* The parts of the JVM agent that need no JVM. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <unistd.h>

#include <cmocka.h>

#include "jvm/jruby/jruby_names.h"
#include "jvm/walk/code_map.h"
#include "jvm/walk/pauses.h"

#define S "\u00a0"
#define HEART "\ufe0f\u2764" S

static void a_pause_stops_waiting_for_a_handler_and_tells_it(void **)
{
	unsigned hold, later;

	alarm(60); /* A wait without end fails the test. */
	assert_true(pauses_hold(&hold));
	assert_true(pauses_still_held(hold));
	pauses_on_start(NULL);
	assert_false(pauses_still_held(hold));
	assert_false(pauses_hold(&later));
	pauses_on_end(NULL);
	assert_false(pauses_still_held(hold));
	pauses_let_go();

	assert_true(pauses_hold(&later));
	assert_true(pauses_still_held(later));
	pauses_let_go();
	alarm(0);
}

static void code_is_known_by_its_pages_and_the_interpreter_by_its_bytes(void **)
{
	static _Alignas(4096) char code[4 * 4096];
	uintptr_t start = (uintptr_t)code;

	assert_false(code_map_has(start));
	code_map_on_stub(NULL, "Interpreter", code + 8000, 200);
	assert_false(code_map_has(start + 4095));
	assert_true(code_map_has(start + 4096) && code_map_has(start + 12287));
	assert_false(code_map_has(start + 12288) || code_map_has(0) || code_map_has(UINTPTR_MAX));
	assert_true(code_map_is_interpreter(start + 8000) && code_map_is_interpreter(start + 8199));
	assert_false(code_map_is_interpreter(start + 7999) ||
		     code_map_is_interpreter(start + 8200));
	assert_false(code_map_is_barrier(start + 8000));
}

static void both_forms_of_a_name_read_as_ruby_prints_it(void **)
{
	static const char *const names[][3] = {
		{ "RUBY$method$price$2", HEART "def" S "price" S "#2", "price" },
		{ "RUBY$method$**$2", HEART "def" S "**" S "#2", "**" },
		{ "RUBY$method$\\=\\{\\}$0", HEART "def" S "\\=\\{\\}" S "#0", "[]" },
		{ "RUBY$block$\\=\\^main\\_$0", HEART "{}" S "\\=\\^main\\_" S "#0",
		  "block in <main>" },
		{ "RUBY$class$Shop$1", HEART "class" S "Shop" S "#1", "<class:Shop>" },
		{ "RUBY$module$Sale$1", HEART "module" S "Sale" S "#1", "<module:Sale>" },
		{ "RUBY$metaclass$1", HEART "metaclass" S "#1", "singleton class" },
		{ "RUBY$script", HEART "script", "<main>" },
	};
	char name[64];

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++) {
		for (size_t form = 0; form < 2; form++) {
			assert_int_equal(jruby_role("shop", names[i][form], "shop.rb"), ROLE_RUBY);
			jruby_method_name(names[i][form], name, sizeof(name));
			assert_string_equal(name, names[i][2]);
		}
	}
	assert_int_equal(jruby_role("shop", HEART "def" S "**" S "#2" S "**", "shop.rb"),
			 ROLE_GLUE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_pause_stops_waiting_for_a_handler_and_tells_it),
		cmocka_unit_test(code_is_known_by_its_pages_and_the_interpreter_by_its_bytes),
		cmocka_unit_test(both_forms_of_a_name_read_as_ruby_prints_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
