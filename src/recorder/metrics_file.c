#include "recorder/metrics_file.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "output/live/live.h"

#define INTERVAL_NS (2 * NS_PER_S)
/* node_exporter runs as a user of its own, so everyone may read the file. */
#define FILE_MODE 0644

char *metrics_file_app(const char *path)
{
	char *name = must_strdup(basename(path));

	if (text_ends_with(name, ".prom"))
		*strrchr(name, '.') = '\0';
	return name;
}

char *metrics_text(const struct live_totals *totals, const char *app)
{
	char *text = NULL;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	live_print_metrics(out, totals, app, clock_ns(CLOCK_REALTIME));
	fclose(out);
	return must(text);
}

static struct error *write_metrics(const struct metrics_file *file)
{
	if (file_is_stream(file->path))
		return error_new("cannot write %s, which is not a regular file", file->path);

	CLEANUP_FREE char *app = metrics_file_app(file->path);
	CLEANUP_FREE char *text = metrics_text(file->totals, app);
	return file_replace(file->path, text, strlen(text), FILE_MODE);
}

void metrics_file_refresh(struct metrics_file *file)
{
	CLEANUP(error_freep) struct error *err = write_metrics(file);

	file->written_ns = monotonic_ns();
	if (err && !file->is_failing)
		observer_say(file->observer,
			     "%s; the metrics are stale or missing until it can be written",
			     err->message);
	file->is_failing = err != NULL;
}

void metrics_file_init(struct metrics_file *file, const char *path,
		       const struct live_totals *totals, const struct observer *observer)
{
	*file = (struct metrics_file){ .path = path, .totals = totals, .observer = observer };
	if (!text_ends_with(path, ".prom"))
		observer_say(
			observer,
			"node_exporter will not read %s: it reads only names that end in .prom",
			path);
	metrics_file_refresh(file);
}

bool metrics_file_is_due(const struct metrics_file *file)
{
	return monotonic_ns() - file->written_ns >= INTERVAL_NS;
}
