/* The prefixes of kubectl, Compose, journald, syslog, TeamCity and container runtimes. */
#pragma once

#include "input/service_entry.h"

/*
 * Returns the text after them, and adds what they say to the entry: its origin, its stream, and
 * whether it is only a piece of a line.
 */
const char *after_known_prefixes(const char *text, struct service_entry *entry);

/* Whether it is a heading of tail's or supervisord's, which names the origin of the next lines. */
bool line_names_origin(const char *text, char origin[ORIGIN_SIZE]);
