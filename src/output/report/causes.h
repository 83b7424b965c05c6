/* A runtime's words for why it collected, put plainly, with the setting that governs each. */
#pragma once

#include "model/model.h"

struct cause_advice {
	const char *words; /* The cause as it was given, where we know no better. */
	const char *setting; /* NULL if there is none. */
};

struct cause_advice cause_explain(const struct process *process, const char *cause);
