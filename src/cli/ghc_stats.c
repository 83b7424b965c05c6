#include "cli/cli.h"

int command_ghc_stats(int, char **)
{
	return cli_finish(error_new("ghc-stats is not written yet"));
}
