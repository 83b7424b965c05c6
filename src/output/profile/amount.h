/* The amounts of a weight type, as amount_shown gives them, for people and for JSON. */
#pragma once

#include <jansson.h>

#include "model/weights.h"
#include "output/format/label.h"

/* Times are shown in milliseconds, and sizes in a unit that suits them. */
enum amount_style { AMOUNT_SAMPLES, AMOUNT_MS, AMOUNT_BYTES, AMOUNT_COUNT };

enum amount_style amount_style(enum weight_type weight);

/* For the heading of a column: "samples", "ms", "bytes", or the noun of what is counted. */
const char *amount_unit(enum weight_type weight);
/* For a cell under that heading: "1,200", "2.50", "3.1 MiB". */
struct label amount_label(int64_t amount, enum weight_type weight);
/* For a sentence: "1,200 samples", "2.50 ms", "3.1 MiB", "1,200 objects". */
struct label amount_with_unit(int64_t amount, enum weight_type weight);
/* Six characters at most, for annotate's first column: "1200", "2.50", "3.1M". */
struct label amount_short(int64_t amount, enum weight_type weight);

/* Milliseconds for a time, and otherwise a whole number. */
json_t *amount_json(int64_t amount, enum weight_type weight);
