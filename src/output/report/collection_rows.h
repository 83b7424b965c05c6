/* The CSV form of a report: a row for each collection, printed as it arrives. */
#pragma once

#include "model/sink.h"
#include "output/format/csv.h"

struct collection_rows {
	struct csv csv;
	ARRAY(struct process) by_id;
};

struct sink collection_rows_sink(struct collection_rows *rows);
void collection_rows_deinit(struct collection_rows *rows);
