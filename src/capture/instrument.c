#include "capture/instrument.h"

#include <inttypes.h>

#include "capture/method.h"
#include "os/environment.h"

/* A field that is 0 is set too, in case the command runs under another pausewatch as well. */
static void pass_request(const struct capture *capture, struct strings *environment)
{
	environment_set(environment, WIRE_ADDRESS_VARIABLE, capture_address(capture));
	environment_set(environment, REQUEST_METHODS_VARIABLE,
			capture_request(capture)->request_methods);
	for (const struct request_field *field = request_fields; field->variable; field++) {
		CLEANUP_FREE char *value =
			must_format("%" PRIu32, request_get(capture_request(capture), field));

		environment_set(environment, field->variable, value);
	}
}

static const struct capture_method *method_of_program(const char *program)
{
	for (const struct capture_method *const *method = capture_methods; *method; method++)
		if (program && (*method)->is_program && (*method)->is_program(program))
			return *method;
	return NULL;
}

struct error *instrument(struct capture *capture, struct command *command)
{
	CLEANUP_FREE char *program =
		environment_find_program(&command->environment, command->words.items[0]);
	const struct capture_method *only = method_of_program(program);

	for (const struct capture_method *const *method = capture_methods; *method; method++) {
		if (only ? *method != only : !(*method)->reaches_descendants)
			continue;

		struct error *err = (*method)->instrument(capture, command, program);
		if (err)
			return err;
		if ((*method)->has_agent)
			pass_request(capture, &command->environment);
	}
	return NULL;
}
