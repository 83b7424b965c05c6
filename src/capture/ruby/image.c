#include "capture/ruby/image.h"

#include <errno.h>
#include <string.h>

#include "capture/agent_libc.h"
#include "os/ptrace/refusal.h"
#include "os/ptrace/symbols.h"

static void read_text(const struct remote *remote, uintptr_t address, char *text, size_t size)
{
	if (!remote_read(remote, address, text, size - 1))
		text[0] = '\0';
	text[size - 1] = '\0';
}

static struct error *find_ruby(const struct remote *remote, struct ruby_image *image)
{
	struct stub_functions *functions = &image->functions;
	const struct mapping *ruby = NULL;
	uintptr_t api = symbol_find(remote, "", "ruby_api_version", &ruby), late_value = 0;
	int version[3];

	if (!api || !remote_read(remote, api, version, sizeof(version)))
		return error_coded(ENOEXEC,
				   error_new("it is not a supported runtime; attaching works "
					     "on CRuby from 3.1, and on HotSpot JVMs"));
	read_text(remote, symbol_in_module(remote, ruby, "ruby_version"), image->version,
		  sizeof(image->version));
	read_text(remote, symbol_in_module(remote, ruby, "ruby_description"), image->description,
		  sizeof(image->description));
	if (version[0] < 3 || (version[0] == 3 && version[1] < 1))
		return error_new(
			"Ruby %s is too old for the agent, which needs 3.1; try --via probes",
			image->version);

	functions->is_ruby_thread = symbol_in_module(remote, ruby, "ruby_native_thread_p");
	functions->preregister = symbol_in_module(remote, ruby, "rb_postponed_job_preregister");
	functions->trigger = symbol_in_module(remote, ruby, "rb_postponed_job_trigger");
	functions->register_one = symbol_in_module(remote, ruby, "rb_postponed_job_register_one");
	if (!functions->is_ruby_thread ||
	    !(functions->preregister ? functions->trigger : functions->register_one))
		return error_new("Ruby %s exports no way to run a job; start it with `pausewatch "
				 "record --` instead",
				 image->version);
	/*
	 * Ruby sets both variables late in its boot. The first is set later, but not every Ruby
	 * exports it.
	 */
	remote_read(remote,
		    symbol_in_module(remote, ruby, "rb_argv0")
			    ?: symbol_in_module(remote, ruby, "rb_cComplex"),
		    &late_value, sizeof(late_value));
	image->booted = late_value != 0;
	return NULL;
}

static struct error *find_libc(const struct remote *remote, struct ruby_image *image)
{
	struct stub_functions *functions = &image->functions;
	const struct mapping *libc = NULL, *loader = NULL;
	struct error *err = agent_libc_check(remote);

	if (err)
		return error_advise(err, "run it in an image with glibc, such as ruby:slim");
	functions->errno_location = symbol_find(remote, "libc", "__errno_location", &libc);
	/* Before glibc 2.34 these are in libdl. */
	if (!symbol_find(remote, "libc.", "dlopen", &loader))
		symbol_find(remote, "libdl", "dlopen", &loader);
	if (libc && loader) {
		functions->dlopen = symbol_in_module(remote, loader, "dlopen");
		functions->dlsym = symbol_in_module(remote, loader, "dlsym");
		functions->dlerror = symbol_in_module(remote, loader, "dlerror");
	}
	if (!functions->dlsym || !functions->dlerror)
		return error_new("it does not use glibc, which the agent needs; try --via probes");
	return NULL;
}

struct error *ruby_image_find(const struct remote *remote, struct ruby_image *image)
{
	char byte;

	*image = (struct ruby_image){ 0 };
	if (remote->mappings.count &&
	    !remote_read(remote, remote->mappings.items->start, &byte, 1) &&
	    (errno == EPERM || errno == ENOSYS))
		return refusal_explain(remote->pid);

	return find_ruby(remote, image) ?: find_libc(remote, image);
}
