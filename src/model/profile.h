/*
 * Stacks, for charging time to source lines. Ids count within a process, from 1, and whatever an
 * event names has come before it. Enum values are stored in recordings: only append.
 */
#pragma once

#include "model/measure.h"
#include "model/weights.h"

enum frame_type {
	FRAME_SOURCE = 0,
	FRAME_RUNTIME = 1, /* C, or a runtime's own code. Its time goes to the calling line. */
	FRAME_TYPE_COUNT,
};

/* A method or block. The same one may come again under a new id. */
struct frame {
	int64_t process, id;
	enum frame_type type;
	const char *name;
	const char *file; /* As the runtime has it: absolute, relative, "(eval)" or NULL. */
};

/* A frame at a line, called from another stack. */
struct stack {
	int64_t process, id;
	int64_t caller; /* 0 at the root; always less than id. */
	int64_t frame;
	int64_t line; /* UNMEASURED if there is none. */
};

enum sample_type {
	SAMPLE_CODE = 0,
	SAMPLE_GC = 1,
	SAMPLE_JIT = 2, /* The compiler at work. */
	SAMPLE_NATIVE = 3, /* A thread that runs no managed code. */
	SAMPLE_FAILED = 4, /* The stack could not be walked. */
	SAMPLE_INTERPRETED = 5, /* Ruby that JRuby interprets, at an unknown line; -X+C helps. */
	SAMPLE_PAUSE = 6, /* No CPU sample: a stack that is charged with part of a collection. */
	SAMPLE_TYPE_COUNT,
};

/* One or more samples in a row with the same stack. */
struct sample {
	int64_t process;
	int64_t thread, start_ns;
	enum sample_type type;
	int64_t stack; /* 0 for none. */
	int64_t count;
	enum weight_type weight_type;
	int64_t weight; /* Of them all, in the unit of that type. */
	const char *label; /* What was sampled, such as an object's class; may be NULL. */
	/* How long before start_ns it was taken: a collection is charged to earlier samples. */
	int64_t age_ns;
	/* The part of `count` that a reduced rate left out, and that the rest stands for. */
	int64_t skipped;
};

/* The text of a file that frames name, as it was when it was first sampled. */
struct source_text {
	int64_t process; /* Always 0: processes share it. */
	const char *file, *text;
};

/* Receives the ids of the frames and stacks that later events may still refer to. */
struct id_visitor {
	void (*frame)(void *self, int64_t process, int64_t id);
	void (*stack)(void *self, int64_t process, int64_t id); /* The id may be 0, for none. */
	void *self;
};
