/*
 * What one line of a JDK 8 log says by itself. jdk8.c follows the brackets from line to line.
 * Stamps and durations are read backwards from a bracket at `at`, but never past the line's start.
 */
#pragma once

#include "logs/jvm/tracker.h"

/* If the text ends at *at, moves *at back over it. */
bool jdk8_skip_back(const char *line, const char **at, const char *text);

/* "DATE: UPTIME: #ID: ", each part optional. *number gets the id. */
struct jvm_stamp jdk8_stamp_before(const char *line, const char *at, int64_t *number);

/* ", 0.012 secs", CMS's "0.011/0.012 secs" or Shenandoah's ", 12.345 ms"; or UNMEASURED. */
int64_t jdk8_duration_before(const char *line, const char *at);

/* A pause's bracket may hold others. A message's bracket, such as a concurrent phase's, cannot. */
bool jdk8_opens_pause(const char *line, const char *at);
bool jdk8_opens_message(const char *at);

bool jdk8_is_header(const char *text);
bool jdk8_announces_rotation(const char *text);

/* "1: 52000 41000000 [B". The bracket in the name of an array's class is never closed. */
bool jdk8_is_histogram_row(const char *at);
/* It ends in "[GC", or inside a concurrent message. */
bool jdk8_may_be_wrapped(struct line line);
bool jdk8_continues_wrapped(const char *open_line, const char *next);

/* As in struct log_format. */
bool jdk8_recognises(struct line line);
bool jdk8_find_record(struct line line, struct log_record *record);

int jdk8_shows_order(const char *first, const char *second);
