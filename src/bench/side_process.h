/* One side's process in one round. It runs only during its turns, and is stopped in between. */
#pragma once

#include "bench/benchmark.h"
#include "bench/iteration_gc.h"
#include "bench/side.h"
#include "bench/side_shared.h"
#include "compare/results.h"

struct side_process;

/* Its first turn: until it calls run_benchmark, or ends. Destroy *ret whatever the result. */
[[nodiscard]] struct error *side_process_start(struct side_shared *shared, const struct side *side,
					       const struct benchmark *benchmark, size_t padding,
					       struct side_process **ret);
void side_process_destroy(struct side_process *process);

/* Whether it ended without calling run_benchmark, and so is measured as a whole process. */
bool side_process_is_whole_process(const struct side_process *process);

/* Runs one turn of `count` iterations, and gives their total time. */
[[nodiscard]] struct error *side_process_iterate(struct side_process *process, size_t count,
						 int64_t *spent_ns);

/* Its last turn. The caller owns *run. Gives a set of enum gap, and adds the recorder's notes. */
[[nodiscard]] struct error *side_process_finish(struct side_process *process, struct run *run,
						unsigned *gaps, struct strings *notes);

/* The memory that it shares with no other side; 0 for a whole process, which has ended. */
int64_t side_process_private_bytes(const struct side_process *process);

/* The peak RSS so far of the process that called run_benchmark; NAN if there is none. */
double side_process_peak_rss_bytes(const struct side_process *process);

/* The GC events so far. They belong to the process. */
const struct iteration_gc *side_process_gc(const struct side_process *process);

const char *side_process_stderr(const struct side_process *process);
