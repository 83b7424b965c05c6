/* The parts of a prefix that change from line to line. The scanners work as in logs/scan.h. */
#pragma once

#include <stdbool.h>

/* A date, a time of day or a Unix time, or a word that goes with one. */
bool scan_any_time(const char **at);

/* A level such as INFO, or a stream such as stderr. */
bool scan_level_word(const char **at);
