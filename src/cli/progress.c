#include "cli/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"
#include "output/format/document.h"

#define BAR_WIDTH 24
#define BAR_INTERVAL_NS (500 * NS_PER_MS)
#define LINE_INTERVAL_NS (5 * NS_PER_S)

static struct {
	int64_t ns, round;
	bool bar;
} shown;

void progress_show(const struct bench_run_progress *progress)
{
	int64_t since_ns = monotonic_ns() - shown.ns;
	int64_t left_s = (progress->left_ns + NS_PER_S - 1) / NS_PER_S;

	if (since_ns < BAR_INTERVAL_NS)
		return;
	shown.bar = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
	if (!shown.bar && (since_ns < LINE_INTERVAL_NS || progress->round == shown.round))
		return;
	shown.ns = monotonic_ns();
	shown.round = progress->round;

	CLEANUP_FREE char *name = text_shortened(progress->benchmark, 32);
	CLEANUP_FREE char *line = must_format("round %" PRId64 ", %s", progress->round, name);
	if (measured(progress->left_ns))
		sentence_add(&line, ", %" PRId64 ":%02" PRId64 " left", left_s / 60, left_s % 60);
	if (shown.bar)
		fprintf(stderr, "\r[%-*.*s] %s\033[K", BAR_WIDTH,
			(int)(progress->share_done * BAR_WIDTH), "########################", line);
	else
		cli_say("%s", line);
}

void progress_clear(void)
{
	if (shown.bar)
		fputs("\r\033[K", stderr);
}
