#include "cli/record_printing.h"

#include <string.h>

#include "cli/cli.h"
#include "output/live/live.h"
#include "output/report/report.h"

static void print_message(void *, const char *text)
{
	cli_say("%s", text);
}

static void print_ready(void *self, int64_t process_count)
{
	const struct recorder_options *options = self;

	fprintf(stderr, "Ready! Recording %s%s%s.\n",
		label_plural(process_count, "process", "processes").text,
		options->duration_ns ? " for " : "; Ctrl-C ends it",
		options->duration_ns ? label_duration(options->duration_ns).text : "");
}

static void print_interval(void *, struct live_interval interval, struct label time_of_day)
{
	live_print_interval(stderr, interval, time_of_day);
}

/* In one write, since the program's children may be writing to stderr too. */
static void print_summary(void *, const struct summary *summary)
{
	struct document document = document_on(stderr, false);
	CLEANUP_FREE char *text = NULL;
	size_t size;

	document.out = must(open_memstream(&text, &size));
	document.started = true;
	report_print(&document, summary);
	fclose(document.out);
	fputs(text, stderr);
}

static void print_totals(void *, const struct live_totals *totals)
{
	struct document document = document_on(stderr, false);

	live_print_summary(&document, totals);
}

struct observer record_printer(struct recorder_options *options)
{
	return (struct observer){
		.message = print_message,
		.ready = print_ready,
		.interval = print_interval,
		.summary = print_summary,
		.totals = print_totals,
		.self = options,
	};
}

void record_print_attach_news(pid_t pid, const char *news)
{
	static char last[256];

	/*
	 * A server's workers all give the same message, so a repeat of the last one is not printed.
	 */
	if (strncmp(last, news, sizeof(last) - 1) != 0)
		cli_say("process %d: %s", pid, news);
	snprintf(last, sizeof(last), "%s", news);
}
