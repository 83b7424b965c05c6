#include "output/export/folded.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "output/export/stacks.h"

/* The format has no escapes. */
static void print_name(FILE *out, const char *name)
{
	CLEANUP_FREE char *printable = text_printable(name);

	for (const char *at = printable; *at; at++)
		fputc(*at == ';' ? ',' : *at, out);
}

static void print_frame(FILE *out, const struct profile_node *node)
{
	print_name(out, stacks_method_name(node));
	if (!stacks_file_name(node))
		return;
	fputs(" (", out);
	print_name(out, stacks_file_name(node));
	if (node->line)
		fprintf(out, ":%" PRId64, node->line->number);
	fputc(')', out);
}

void folded_write(FILE *out, const struct profile *profile, enum weight_type weight)
{
	ARRAY(const struct profile_node *) frames = { 0 };

	for (const struct profile_node *node = profile_root(profile); node;
	     node = stacks_next(node)) {
		if (!amount_shown(node->self, weight))
			continue;
		for (const struct profile_node *frame = node; frame; frame = stacks_caller(frame))
			*ARRAY_PUSH(frames) = frame;
		while (frames.count) {
			print_frame(out, frames.items[--frames.count]);
			fputc(frames.count ? ';' : ' ', out);
		}
		fprintf(out, "%" PRId64 "\n", amount_shown(node->self, weight));
	}
	free(frames.items);
}
