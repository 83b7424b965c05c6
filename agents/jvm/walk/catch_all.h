/*
 * In some methods C2 stamps one source position, the catch-all, on up to half of the instructions,
 * all over the method. A sample there is moved to the position of the instructions just before.
 * None of this is for a signal handler.
 */
#pragma once

#include "jvm/walk/walker.h"

/* Takes the arguments of a CompiledMethodLoad event. */
void catch_all_learn(const void *start, jint size, const void *details);

/* Returns true if the walk is at a suspected catch-all, where it is left as it is. */
bool catch_all_correct(struct walk *walk);
void catch_all_forget(void);
