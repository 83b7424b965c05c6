/* Sends every object that the collector would mark, with its class, size and references. */
#pragma once

#include "ruby/heap/tables.h"

/* Starts zeroed. */
struct walk {
	struct value_list objects; /* By number. The first stands for the roots. */
	struct object_table numbers; /* 0 for an object that was not reached. */
	struct object_table class_texts; /* Plus one. */
	struct object_table held_by_threads;
	struct value_list living_threads, own_stack;
	struct value_list stack_owners; /* Those threads, and the fibers that they refer to. */
};

void walk_heap(struct walk *walk);

/* The number of the text that names a class or module, after its superclass if it has no name. */
uint32_t walk_module_text(struct walk *walk, VALUE module);
