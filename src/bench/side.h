/* One of the things being compared: "NAME::VAR=value COMMAND ARGUMENT...". */
#pragma once

#include "base/error.h"

struct side {
	char *name, *command;
	struct strings assignments, words;
};

/* Without "NAME::" the command is the name. Call side_deinit whatever the result. */
[[nodiscard]] struct error *side_parse(const char *text, struct side *side);
/* The same for a server. Its port is not known yet, so $PORT becomes SIDE_PORT_MARK. */
#define SIDE_PORT_MARK "${PORT}"
[[nodiscard]] struct error *side_parse_server(const char *text, struct side *side);
void side_deinit(struct side *side);

/* The side to use if none is named. */
const char *side_default_command(void);
