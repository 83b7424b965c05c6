/* A log service's export as CSV. The caller releases what these return, with json_decref. */
#pragma once

#include "base/json.h"

/* The names of the columns, if the line heads a table with a column of messages; or NULL. */
json_t *service_table_heading(const char *line, char *separator);

/* The row as an entry. NULL if a quoted cell goes on in the next line. */
json_t *service_table_row(const json_t *heading, char separator, const char *text);
