/* The SQL that follows from the schema. Each function returns text that the caller frees. */
#pragma once

#include "recording/schema.h"

/* Makes an empty recording, with views that give the tables of format 1. */
char *schema_create_sql(void);
char *schema_insert_sql(const struct schema_table *table);
