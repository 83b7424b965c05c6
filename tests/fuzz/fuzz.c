#include "fuzz.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "output/report/report.h"

int fuzz_file(const uint8_t *data, size_t size)
{
	static int fd = -1;

	if (fd < 0)
		fd = memfd_create("input", 0);
	if (ftruncate(fd, (off_t)size) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	return fd;
}

void fuzz_report(struct summary *summary)
{
	CLEANUP(fclosep) FILE *nowhere = must(fopen("/dev/null", "we"));

	summary_finish(summary);
	report_print(&(struct document){ .out = nowhere }, summary);
	report_print_json(nowhere, summary);
}
