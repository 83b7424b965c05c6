/* Built once for each format, with FORMAT naming it, and once without, to cover detection. */
#include "fuzz.h"
#include "input/byte_stream.h"
#include "logs/reader.h"

#ifdef FORMAT
extern const struct log_format FORMAT;
static const struct log_format *const format = &FORMAT;
#else
static const struct log_format *const format;
#endif

static struct error *identify(int fd)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = byte_stream_open(fd, &stream);
	struct log_identity identity;

	return err ? err : log_identify(byte_stream_reader(stream), &identity);
}

static struct error *read_log(struct log *log, int fd)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	struct error *err = byte_stream_open(fd, &stream);

	return err ? err : log_read_file(log, byte_stream_reader(stream), "fuzz");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	int64_t runs = 0;
	struct log *log = log_create(format, summary_sink(summary), &runs);
	int fd = fuzz_file(data, size);

	if (!format)
		error_free(identify(fd));
	error_free(read_log(log, fd));
	log_destroy(log);
	fuzz_report(summary);
	return 0;
}
