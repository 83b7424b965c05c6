#include "bench/tune/tuner.h"

#include <stdlib.h>

#include "base/text.h"
#include "os/environment.h"

/* We do not watch for this signal, so it is free to stand for a deadline. */
#define OVERDUE SIGALRM

void tuner_begin_step(struct tuner *tuner, const char *format, ...)
{
	va_list args;

	free(tuner->step);
	va_start(args, format);
	tuner->step = must_vformat(format, args);
	va_end(args);
	tuner->step_number++;
	tuner->deadline_ns = tuner->end_ns;
	tuner->overdue = false;
	tuner->shared.interrupted_by = tuner_interruption(tuner);
}

void tuner_tick(void *context)
{
	struct tuner *tuner = context;
	int64_t now_ns = monotonic_ns();

	if (now_ns > tuner->deadline_ns && !tuner->shared.interrupted_by) {
		tuner->shared.interrupted_by = OVERDUE;
		tuner->overdue = true;
	}
	tuner->options->on_progress(&(struct tune_progress){ tuner->step, tuner->step_number,
							     now_ns - tuner->start_ns,
							     tuner->options->budget_ns });
}

int64_t tuner_round_ns(const struct tuner *tuner)
{
	return measure_max(tuner->baseline_ns, tuner->process_ns) + tuner->process_ns;
}

int64_t tuner_time_to_search_ns(const struct tuner *tuner)
{
	return tuner->end_ns - monotonic_ns() - TUNE_FEWEST_ROUNDS * tuner_round_ns(tuner) -
	       tuner->process_ns;
}

int tuner_interruption(const struct tuner *tuner)
{
	return tuner->shared.interrupted_by == OVERDUE ? 0 : tuner->shared.interrupted_by;
}

static void append_options(struct side *side, const char *variable, const struct choices *choices)
{
	const char *given = environment_get(&side->assignments, variable) ?: getenv(variable);
	CLEANUP_FREE char *options = must_strdup(given ?: "");

	ARRAY_FOR_EACH(choice, *choices) {
		CLEANUP_FREE char *before = options;

		options = must_format("%s%s%s", before, *before ? " " : "", choice->spelled);
	}
	environment_set(&side->assignments, variable, options);
}

/* A shell takes a word for an assignment only if its name is not quoted. */
static char *command_of(const struct side *side)
{
	char *command = text_shell_join(side->words.items);

	for (size_t i = side->assignments.count; i--;) {
		char *assignment = side->assignments.items[i], *value = strchr(assignment, '=') + 1;
		CLEANUP_FREE char *quoted = text_shell_join((char *[]){ value, NULL });
		CLEANUP_FREE char *rest = command;

		command = must_format("%.*s%s %s", (int)(value - assignment), assignment, quoted,
				      rest);
	}
	return command;
}

struct side tuner_side_with(const struct tuner *tuner, const struct choices *choices)
{
	const struct tuning_method *method = tuner->tuning->method;
	const struct side *given = tuner->options->side;
	struct side side = { .name = must_strdup("tuned") };

	strings_add_all(&side.assignments, given->assignments.items);
	strings_add_all(&side.words, given->words.items);
	if (!method->options_variable) {
		ARRAY_FOR_EACH(choice, *choices)
			environment_set(&side.assignments, choice->name, choice->value);
	} else if (choices->count &&
		   !(method->add_arguments && method->add_arguments(&side.words, choices))) {
		append_options(&side, method->options_variable, choices);
	}
	side.command = command_of(&side);
	return side;
}
