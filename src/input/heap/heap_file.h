/* Reads any file that describes a heap, telling its kind by its content. */
#pragma once

#include "model/heap_graph.h"

#include "base/error.h"

struct heap_receiver {
	/* Called for each snapshot in the file. The graph is freed afterwards. */
	struct error *(*take_graph)(void *context, struct heap_graph *graph);
	void *context;
	struct heap_bands *bands; /* Filled in by a profile. Then it has at least one sample. */
};

/* The descriptor must be able to seek. */
[[nodiscard]] struct error *heap_file_read(int fd, struct heap_receiver receiver);
