/* CRuby is recorded by an agent, which RUBYOPT or the attach stub loads, or else by its probes. */
#include "capture/ruby/method.h"

#include <errno.h>

#include "base/file.h"
#include "capture/ruby/image.h"

/* A JVM that a CRuby starts is not what is being measured, and would print "Picked up". */
static bool is_program(const char *path)
{
	return file_is_elf_with(path, "ruby_run_node", sizeof("ruby_run_node"));
}

/* `ruby app.rb & pausewatch record -p $!` can get here before Ruby has booted, or even run exec. */
static bool has_started(const struct remote *remote)
{
	struct ruby_image image;
	CLEANUP(error_freep) struct error *err = ruby_image_find(remote, &image);

	return err ? err->code != ENOEXEC : image.booted;
}

const struct capture_method ruby_capture = {
	.runtime = "ruby",
	.is_program = is_program,
	.reaches_descendants = true,
	.instrument = ruby_instrument,
	.has_started = has_started,
	.attach = ruby_attach,
	.attach_by_probes = probes_attach,
	.take_snapshot = ruby_take_snapshot,
	.has_agent = true,
	.decoder = &ruby_decoder_type,
};
