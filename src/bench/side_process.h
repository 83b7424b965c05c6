/* One side's process in one round. It runs only during its turns, and is stopped in between. */
#pragma once

#include <signal.h>

#include "bench/benchmark.h"
#include "bench/side.h"
#include "compare/results.h"

struct contestant;

/* What all contestants share. */
struct arena {
	bool without_gc;
	int cpu; /* For CRuby; -1 for no pinning. */
	int64_t timeout_ns;
	bool stops_waiting_sides;
	int signal_fd;
	sigset_t child_signal_mask;
	int interrupted_by; /* A signal's number. Once it is set, every turn fails. */
	void (*on_tick)(void *context);
	void *context;
};

/* Its first turn: until it calls run_benchmark, or ends. Destroy *ret whatever the result. */
[[nodiscard]] struct error *contestant_start(struct arena *arena, const struct side *side,
					     const struct benchmark *benchmark, size_t padding,
					     struct contestant **ret);
void contestant_destroy(struct contestant *contestant);

/* It ended in its first turn, and is measured as a whole. */
bool contestant_is_whole_process(const struct contestant *contestant);

/* A turn of so many iterations. Gives their time. */
[[nodiscard]] struct error *contestant_iterate(struct contestant *contestant, size_t count,
					       int64_t *spent_ns);

/* Its last turn. The caller owns *run. Gives a set of enum gap, and adds the recorder's notes. */
[[nodiscard]] struct error *contestant_finish(struct contestant *contestant, struct run *run,
					      unsigned *gaps, struct strings *notes);

const char *contestant_stderr(const struct contestant *contestant);
