/* Built once for each format, with FORMAT naming it, and once without, to cover detection. */
#include "fuzz.h"
#include "logs/reader.h"

#ifdef FORMAT
extern const struct log_format FORMAT;
static const struct log_format *const format = &FORMAT;
#else
static const struct log_format *const format;
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	struct log_identity identity;
	int64_t runs = 0;
	struct log *log = log_create(format, summary_sink(summary), &runs);
	int fd = fuzz_file(data, size);

	if (!format)
		error_free(log_identify(fd, &identity));
	error_free(log_read_file(log, fd, "fuzz"));
	log_destroy(log);
	fuzz_report(summary);
	return 0;
}
