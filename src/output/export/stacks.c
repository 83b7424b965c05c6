#include "output/export/stacks.h"

const struct profile_node *stacks_next(const struct profile_node *node)
{
	if (node->first_callee)
		return node->first_callee;
	while (node && !node->next_sibling)
		node = node->caller;
	return node ? node->next_sibling : NULL;
}

const struct profile_node *stacks_caller(const struct profile_node *node)
{
	return node->caller && node->caller->method ? node->caller : NULL;
}

const char *stacks_method_name(const struct profile_node *node)
{
	return node->method ? node->method->name : "[no stack]";
}

const char *stacks_file_name(const struct profile_node *node)
{
	return node->method && node->method->file ? node->method->file->name : NULL;
}
