/*
 * How `tune` derives settings for a runtime. Each has a few levers, in NAME_tuning.c. A lever is
 * one idea, such as a larger heap. It turns what a process showed, and a strength, into settings.
 */
#pragma once

#include "base/memory.h"
#include "runtimes/setting.h"

#define MOST_LEVERS 8

struct cause_cost {
	char *cause;
	double share; /* Of the pause time. */
};

struct observed_pool {
	double slot_bytes, slots;
};

/* What one process showed after its warm-up. What was not measured is NAN. */
struct observation {
	const struct runtime *runtime;
	char *version, *description;
	struct strings words, environment; /* What it was started with. */
	ARRAY(struct cause_cost) causes;
	double minor_share, major_share; /* Of the pause time. */
	double heap_slots, live_slots, heap_bytes, live_bytes; /* The largest that were seen. */
	double bytes_between_collections;
	ARRAY(struct observed_pool) pools;
	bool collects_in_parallel, pauses_on_several_threads;
	bool wants_short_pauses; /* The goal is latency, and not a sum of time. */
	double busy_processes; /* Those that collected, such as a server's workers. */
	double spare_bytes; /* The memory that a candidate may add to each. */
};

/* One setting with its value. */
struct choice {
	char *name, *value;
	char *spelled; /* As an assignment or an option. */
};

struct choices {
	struct choice *items;
	size_t count, capacity;
};

enum lever_type {
	LEVER_SIZE, /* It trades memory for fewer collections. Strength 1 aims at spare_bytes. */
	LEVER_SWITCH, /* It has no strength. */
	LEVER_SAVER, /* A switch that may free memory for the others. */
};

struct lever {
	enum lever_type type;
	/* The share of the pause time that it could act on; 0 if it does not apply. */
	double (*promise)(const struct observation *seen);
	void (*derive)(const struct observation *baseline, double strength,
		       struct choices *choices);
	int group; /* Levers that share a number other than 0 are alternatives. */
};

struct tuning_method {
	const struct lever *levers;
	size_t lever_count;
	/* The variable to which options are appended. NULL if each setting is a variable. */
	const char *options_variable;
	/* Optional. Returns whether it gave the options as arguments instead. */
	bool (*add_arguments)(struct strings *words, const struct choices *choices);
	const char *how_to_apply;
};

void observation_deinit(struct observation *seen);
double observed_share(const struct observation *seen, const char *cause);
/* NULL if it is not set. */
const char *observed_variable(const struct observation *seen, const char *name);
/* What the environment gives a setting, or else its default. */
double observed_setting(const struct observation *seen, const char *name);

/* Does nothing if that version lacks the setting. The value's range is not checked. */
void choose(struct choices *choices, const struct observation *seen, const char *name,
	    double value);
void choose_variable(struct choices *choices, const char *name, const char *value);
void choices_deinit(struct choices *choices);

/* These round to two significant digits, and to whole MiB, so that settings are easy to read. */
double round_count(double count);
double whole_mebibytes(double bytes);
