/* All that a named file goes through: unpacking, splitting by origin, ordering, and any format. */
#include <stdlib.h>

#include "fuzz.h"
#include "input/event_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	CLEANUP(strings_clear) struct strings paths = { 0 };

	/* An input that starts like a JFR file must not start a JVM. */
	setenv("PATH", "/nonexistent", 1);
	strings_take(&paths, must_format("/proc/self/fd/%d", fuzz_file(data, size)));
	error_free(event_files_read(&paths, summary_sink(summary)));
	fuzz_report(summary);
	return 0;
}
