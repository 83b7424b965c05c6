/* Recordings and logs as the runs of a comparison. */
#pragma once

#include "analysis/summary.h"
#include "compare/results.h"

/*
 * Adds a finished summary of one file. The processes of a recording make one run together, since
 * they are not independent; each run in a log is one of its own.
 */
void recorded_runs_add(const struct summary *summary, const char *side, struct results *results);

/* Adds one average collection for each kind, which is enough since only means are compared. */
void recorded_run_add_averages(struct run *run, const struct figures *figures);

/* The bytes that a runtime counted itself, for a process that is measured as one iteration. */
void recorded_run_put_bytes(struct iteration *whole, const struct account *account);
