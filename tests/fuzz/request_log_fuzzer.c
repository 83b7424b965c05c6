/* The CSV of `report --request-log`, joined to two processes, through to the report. */
#include "analysis/requests/request_log.h"
#include "fuzz.h"
#include "input/csv_reader.h"

/* 2026-03-01T14:00:00Z, which the times of the seeds follow. */
#define EPOCH_NS (INT64_C(1772373600) * NS_PER_S)

static void send_process(struct sink sink, int64_t id, int64_t start_ns, int64_t end_ns)
{
	struct process process = process_new(id);
	struct pause pause = pause_new(id);

	process.pid = pause.thread = 100 + id;
	process.runtime = "ruby";
	process.capabilities = SEES_EVERYTHING;
	process.epoch_ns = EPOCH_NS;
	process.start_ns = start_ns;
	process.end_ns = end_ns;
	sink_send(sink, EVENT_PROCESS, &process);
	pause.paused.wall_ns = 30 * NS_PER_MS;
	for (int64_t second = 0; second < 8; second++) {
		pause.start_ns = start_ns + second * NS_PER_S;
		pause.kind = second % 4 ? GC_KIND_MINOR : GC_KIND_MAJOR;
		sink_send(sink, EVENT_PAUSE, &pause);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	CLEANUP(summary_destroyp) struct summary *summary = summary_create(standard_windows);
	CLEANUP(request_log_destroyp)
	struct request_log *log = request_log_create(summary_sink(summary));
	CLEANUP_FREE char *path = must_format("/proc/self/fd/%d", fuzz_file(data, size));

	/*
	 * They overlap for a while, and the second has no end, so that any late time falls in it.
	 */
	send_process(request_log_sink(log), 1, 0, 10 * NS_PER_S);
	send_process(request_log_sink(log), 2, 5 * NS_PER_S, UNMEASURED);

	struct error *err = csv_read(path, request_log_add_row, log) ?: request_log_finish(log);
	if (!err)
		fuzz_report(summary);
	error_free(err);
	return 0;
}
