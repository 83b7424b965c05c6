/* Built once for each format, with FORMAT naming it. Two small ones share, by SECOND_FORMAT. */
#include "fuzz.h"
#include "logs/reader.h"

#ifndef SECOND_FORMAT
#define SECOND_FORMAT FORMAT
#endif

extern const struct log_format FORMAT, SECOND_FORMAT;

struct bytes_left {
	const uint8_t *at;
	size_t size;
};

static struct error *read_bytes(void *self, void *buffer, size_t size, size_t *got)
{
	struct bytes_left *left = self;

	*got = size < left->size ? size : left->size;
	memcpy(buffer, left->at, *got);
	left->at += *got;
	left->size -= *got;
	return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	int64_t runs = 0;
	struct log *log = log_create(&FORMAT, summary_sink(summary), &runs);
	struct bytes_left left = { data, size };

	log_expect(log, &SECOND_FORMAT);
	error_free(log_read_file(log, (struct byte_reader){ read_bytes, &left }, "fuzz"));
	log_destroy(log);
	fuzz_report(summary);
	return 0;
}
