/* A call tree as a list of stacks, which is how other tools take it. */
#pragma once

#include "analysis/profile/profile.h"

/* Visits every node, starting from the root. NULL after the last. */
const struct profile_node *stacks_next(const struct profile_node *node);

/* The frame that called this one, or NULL. The root is a frame only of samples without a stack. */
const struct profile_node *stacks_caller(const struct profile_node *node);

const char *stacks_method_name(const struct profile_node *node);
/* NULL if it has none. */
const char *stacks_file_name(const struct profile_node *node);
