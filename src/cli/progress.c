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
	int64_t ns, step;
	bool bar;
} shown;

/* A terminal gets a bar. Elsewhere there is a line for each step, if they are not too quick. */
static bool is_due(int64_t step)
{
	int64_t since_ns = monotonic_ns() - shown.ns;

	if (since_ns < BAR_INTERVAL_NS)
		return false;
	shown.bar = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb");
	if (!shown.bar && (since_ns < LINE_INTERVAL_NS || step == shown.step))
		return false;
	shown.ns = monotonic_ns();
	shown.step = step;
	return true;
}

static void show(const char *what, double share_done, int64_t left_ns)
{
	int64_t left_s = (left_ns + NS_PER_S - 1) / NS_PER_S;
	CLEANUP_FREE char *line = must_strdup(what);

	if (measured(left_ns))
		sentence_add(&line, ", %" PRId64 ":%02" PRId64 " left", left_s / 60, left_s % 60);
	if (shown.bar)
		fprintf(stderr, "\r[%-*.*s] %s\033[K", BAR_WIDTH, (int)(share_done * BAR_WIDTH),
			"########################", line);
	else
		cli_say("%s", line);
}

void progress_show(const struct bench_run_progress *progress)
{
	if (!is_due(progress->round))
		return;

	CLEANUP_FREE char *name = text_shortened(progress->benchmark, 20);
	CLEANUP_FREE char *what = must_format("round %" PRId64 ", %s", progress->round, name);
	show(what, progress->share_done, progress->left_ns);
}

void progress_show_tuning(const struct tune_progress *progress)
{
	if (!is_due(progress->step_number))
		return;

	int64_t spent_ns = measure_min(progress->spent_ns, progress->budget_ns);
	CLEANUP_FREE char *what = text_shortened(progress->step, shown.bar ? 40 : 400);
	show(what, (double)spent_ns / (double)progress->budget_ns, progress->budget_ns - spent_ns);
}

void progress_warn(const char *text)
{
	progress_clear();
	cli_say("%s", text);
}

void progress_clear(void)
{
	if (shown.bar)
		fputs("\r\033[K", stderr);
}
