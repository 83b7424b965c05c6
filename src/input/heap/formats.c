#include "input/heap/formats.h"

#include "input/byte_stream.h"

static const struct heap_format *const formats[] = {
	&heap_snapshot_format,
	&ruby_dump_format,
	&ghc_hp_format,
	&ghc_heap_eventlog_format,
};

static struct error *read_any(struct byte_source *source, struct heap_receiver receiver)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (byte_source_starts_with(source, formats[i]->start))
			return formats[i]->read(source, receiver);
	if (byte_source_starts_with(source, "JAVA PROFILE"))
		return error_new("it is a JVM's heap dump; Eclipse MAT and VisualVM read those");
	return error_new("it is not a snapshot from `pausewatch heap -o`, the output of "
			 "ObjectSpace.dump_all, or GHC's .hp file or eventlog");
}

struct error *heap_file_read(int fd, struct heap_receiver receiver)
{
	CLEANUP(byte_stream_closep) struct byte_stream *stream = NULL;
	CLEANUP_FREE struct byte_source *source = must_calloc(1, sizeof(*source));
	struct error *err = byte_stream_open(fd, &stream);

	if (err)
		return err;
	source->reader = byte_stream_reader(stream);
	err = read_any(source, receiver);
	if (!source->err)
		return err;
	error_free(err);
	return source->err;
}
