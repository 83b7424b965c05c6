#include "capture/instrument.h"

#include <string.h>

#include "base/file.h"
#include "os/environment.h"

struct error *instrument(struct capture *capture, struct command *command)
{
	CLEANUP_FREE char *program =
		environment_find_program(&command->environment, command->words.items[0]);

	if (program && ghc_built(program)) {
		ghc_instrument(capture, command, program);
		return NULL;
	}
	/* A JVM that a CRuby starts is not what is being measured, and would print "Picked up". */
	if (!program || !file_is_elf_with(program, "ruby_run_node", sizeof("ruby_run_node")))
		jvm_instrument(capture, command);
	return ruby_instrument(capture, command);
}
