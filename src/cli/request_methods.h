/* The option --request-method. */
#pragma once

#include <argp.h>

#include "wire/request.h"

/* Ends the program with a usage error if the text names no method, or there is no room for it. */
void request_methods_add(const struct argp_state *state, const char *text,
			 struct agent_request *request);
