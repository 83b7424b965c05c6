/* The kinds of file that describe a heap. */
#pragma once

#include "input/heap/byte_source.h"
#include "input/heap/heap_file.h"

struct heap_format {
	const char *start; /* Of every such file. */
	struct error *(*read)(struct byte_source *source, struct heap_receiver receiver);
};

extern const struct heap_format heap_snapshot_format, ruby_dump_format, ghc_hp_format,
	ghc_heap_eventlog_format;
