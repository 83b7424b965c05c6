#include <stdlib.h>
#include <unistd.h>

#include "fuzz.h"
#include "recording/read/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	/* SQLite resolves links, so it cannot open a memfd through /proc. */
	char path[] = P_tmpdir "/pausewatch-fuzz-XXXXXX";
	CLEANUP_CLOSE int fd = mkstemp(path);

	if (write(fd, data, size) != (ssize_t)size)
		abort();
	error_free(recording_read(path, ALL_TIMES, summary_sink(summary)));
	unlink(path);
	/* Also after an error: without its checksum, the file would have passed with these rows. */
	fuzz_report(summary);
	return 0;
}
