/* The settings of a runtime's collector, by version. The rows are in each runtime's file. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "runtimes/runtime.h"

#define KIB 1024.0
#define MIB (1024 * KIB)

/* How a setting is given. */
enum setting_form {
	SETTING_VARIABLE, /* NAME=VALUE in the environment. */
	SETTING_JVM_FLAG, /* -XX:NAME=VALUE, or -XX:+NAME. */
	SETTING_RTS_FLAG, /* NAMEVALUE, after +RTS or in GHCRTS. The program needs -rtsopts. */
};

enum setting_unit {
	SETTING_SWITCH, /* 0 or 1. */
	SETTING_COUNT,
	SETTING_SLOTS,
	SETTING_BYTES,
	SETTING_PERCENT,
	SETTING_MILLISECONDS,
	/* The rest may have a fraction. */
	SETTING_SECONDS,
	SETTING_FACTOR,
	SETTING_RATIO,
};

/* One setting in a range of versions. Where its default or range changed, it has several rows. */
struct gc_setting {
	const char *name;
	enum setting_form form;
	enum setting_unit unit;
	double default_value; /* NAN if the runtime chooses it. */
	/* The values that the runtime accepts without crashing. A `most` of 0 means no limit. */
	double least, most;
	bool excludes_least;
	const char *since, *before; /* NULL for no bound. */
};

/* An unknown version, which is NULL, is taken for the newest. */
bool setting_applies(const struct gc_setting *setting, const char *version);
bool setting_accepts(const struct gc_setting *setting, double value);

/*
 * The value of a variable, read as Ruby reads it: a whole number may be hexadecimal or octal, and
 * may end in K, M or G. NAN if the text is no such number.
 */
double setting_parse(const struct gc_setting *setting, const char *text);

/* NULL if that version has no such setting. */
const struct gc_setting *runtime_find_setting(const struct runtime *runtime, const char *version,
					      const char *name);

/*
 * The assignment or argument that gives it the value, such as "-XX:NewRatio=3". The caller frees
 * it. NULL for an RTS switch that is off, since leaving it out is the only way to say so.
 */
char *setting_spell(const struct gc_setting *setting, double value);
