/* Copies each sampled source file into the recording, when a frame first names it. */
#pragma once

#include "model/sink.h"

struct source_keeper;

/*
 * The directories, from source_directories_add, are searched for a file that is not where its
 * process says.
 */
struct source_keeper *source_keeper_create(const struct strings *directories, struct sink output);
void source_keeper_destroy(struct source_keeper *keeper);

struct sink source_keeper_sink(struct source_keeper *keeper);
