/* The figures that GHC's runtime prints at exit: +RTS -s, -t, and -t --machine-readable. */
#pragma once

#include "logs/ghc/rows.h"

/* Each wall time follows its CPU time. */
enum ghc_field {
	GHC_NO_FIELD,
	GHC_ALLOCATED_BYTES,
	GHC_ALLOCATION_RATE,
	GHC_COPIED_BYTES,
	GHC_COLLECTIONS,
	GHC_MEAN_RESIDENCY,
	GHC_MAX_RESIDENCY,
	GHC_RESIDENCY_SAMPLES,
	GHC_MEMORY_MIB,
	GHC_INIT_CPU,
	GHC_INIT_WALL,
	GHC_MUTATOR_CPU,
	GHC_MUTATOR_WALL,
	GHC_GC_CPU,
	GHC_GC_WALL,
	GHC_CONCURRENT_CPU,
	GHC_CONCURRENT_WALL,
	GHC_TOTAL_CPU,
	GHC_TOTAL_WALL,
	GHC_SYNCS,
	GHC_SYNC_WALL,
	GHC_SYNC_MAX,
	/* These are about the generation that the first of them names. */
	GHC_GENERATION,
	GHC_GENERATION_COUNT,
	GHC_GENERATION_CPU,
	GHC_GENERATION_WALL,
	GHC_GENERATION_MAX,
	GHC_GENERATION_PARALLEL,
	GHC_FIELD_COUNT,
};

/* A count, or a time in nanoseconds. The resolution is the value of a 1 in its last digit. */
struct ghc_figure {
	int64_t value, resolution;
};

struct ghc_figures {
	struct ghc_figure of[GHC_FIELD_COUNT];
};

struct ghc_figures ghc_figures_unmeasured(void);
struct cost ghc_figures_cost(const struct ghc_figures *figures, enum ghc_field cpu);

/* Gives what one line says. Returns false if it says nothing that we use. */
bool ghc_closing_read(struct line line, struct ghc_figures *figures);
