#include "bench/harness_link.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/temporary.h"
#include "capture/resources.h"
#include "model/measure.h"
#include "os/environment.h"

/* With both ends open here, neither side blocks in open or sees an early end of file. */
static int make_pipe(const char *folder, const char *name)
{
	CLEANUP_FREE char *path = must_format("%s/%s", folder, name);

	temporary_add(path);
	return mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

static void remove_pipe(const char *folder, const char *name, int fd)
{
	CLEANUP_FREE char *path = must_format("%s/%s", folder, name);

	closep(&fd);
	temporary_remove(path);
}

struct error *harness_link_init(struct harness_link *link, struct strings *environment)
{
	CLEANUP_FREE char *folder = must_format("%s/pausewatch.XXXXXX", file_scratch_directory());
	CLEANUP_FREE char *harness = NULL;
	struct error *err = resource_find("harness/harness.rb", &harness);

	*link = (struct harness_link){ .orders = -1, .reports = -1 };
	if (err)
		return err;
	link->folder = temporary_create_folder(folder) ? TAKE(folder) : NULL;
	if (!link->folder || (link->orders = make_pipe(link->folder, "orders")) < 0 ||
	    (link->reports = make_pipe(link->folder, "reports")) < 0)
		return error_from_errno("cannot create pipes in %s", file_scratch_directory());
	environment_set(environment, "PAUSEWATCH_HARNESS", link->folder);
	environment_prepend(environment, "RUBYLIB", dirname(harness), ":");
	return NULL;
}

struct error *harness_link_count_bytes(struct strings *environment)
{
	CLEANUP_FREE char *extension = NULL;
	struct error *err = resource_find("pausewatch_malloc_counter.so", &extension);

	if (!err)
		environment_set(environment, "PAUSEWATCH_MALLOC_COUNTER", extension);
	return err;
}

void harness_link_deinit(struct harness_link *link)
{
	if (!link->folder)
		return;
	remove_pipe(link->folder, "orders", link->orders);
	remove_pipe(link->folder, "reports", link->reports);
	temporary_remove(link->folder);
	free(link->folder);
}

void harness_link_order(const struct harness_link *link, bool iterate)
{
	file_write_all(link->orders, &iterate, 1);
}

bool harness_link_receive(const struct harness_link *link, struct harness_message *message)
{
	if (read(link->reports, message, sizeof(*message)) != sizeof(*message))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(message->values); i++)
		message->values[i] = measure_checked(message->values[i]);
	message->text[sizeof(message->text) - 1] = '\0';
	return true;
}
