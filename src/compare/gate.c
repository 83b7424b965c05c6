#include "compare/gate.h"

#include <math.h>

static bool check_metric(const struct comparison *comparison, struct gate_failure failure,
			 gate_failure_handler *on_failure)
{
	bool checked = false, passed = true;

	ARRAY_FOR_EACH(row, comparison->rows) {
		if (row->metric != failure.metric)
			continue;
		checked |= !isnan(row->ratio.high) ||
			   (row->side && row->baseline.value == 0 && row->candidate.value == 0);
		if (row->ratio.high < 1 / (1 + failure.allowed_percent / 100)) {
			passed = false;
			failure.row = row;
			on_failure(comparison, failure);
		}
	}
	if (!checked)
		on_failure(comparison, failure);
	return checked && passed;
}

bool gate_check(const struct gate *gate, const struct results *results, enum clock_kind clock,
		gate_failure_handler *on_failure)
{
	CLEANUP(comparison_deinit) struct comparison comparison;
	bool passed = true;

	comparison_init(&comparison, results, (struct comparison_options){ clock, gate->metrics });
	for (size_t m = 0; m < METRIC_COUNT; m++) {
		struct gate_failure failure = { &metrics[m], gate->allowed_percent[m], NULL };

		if (gate->metrics & metric_bit(&metrics[m]))
			passed &= check_metric(&comparison, failure, on_failure);
	}
	return passed;
}
