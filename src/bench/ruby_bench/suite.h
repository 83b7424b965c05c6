/* Chooses benchmarks from a checkout of ruby-bench, by the rules of its run_benchmarks.rb. */
#pragma once

#include "bench/benchmark.h"

struct suite_selection {
	const char *checkout;
	/*
	 * A name, the folder of several benchmarks, a shell pattern, or /REGEX/ with an optional i.
	 */
	struct strings names, excluded;
	struct strings categories;
};

/*
 * Adds the chosen benchmarks, and a note for each one that asks for a harness that we lack. A name
 * or category that matches nothing is an error, since it is most likely mistyped.
 */
[[nodiscard]] struct error *suite_select(const struct suite_selection *selection,
					 struct benchmarks *benchmarks, struct strings *notes);
void suite_selection_deinit(struct suite_selection *selection);
