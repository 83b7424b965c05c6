/* The ways in which a log service writes entries on one line. */
#pragma once

#include "base/json.h"

/*
 * Gives the entries as JSON, for service_entries_visit, or NULL. The caller releases them.
 * `was_prefixed` says that something such as a time stamp was taken off the line.
 */
json_t *service_line_parse(const char *text, bool was_prefixed);
