/* Built instead of the files that inject an agent into a running Ruby, which needs x86-64. */
#include <errno.h>

#include "capture/ruby/image.h"
#include "capture/ruby/method.h"

/* A process that is not a CRuby gets the same error as on x86-64. */
static struct error *refuse(const struct remote *remote, const char *advice)
{
	struct ruby_image image;
	struct error *err = ruby_image_find(remote, &image);

	if (err && err->code == ENOEXEC)
		return err;
	error_free(err);
	return error_coded(ENOTSUP, error_new("an agent can be loaded into a running Ruby only on "
					      "x86-64; %s",
					      advice));
}

struct error *ruby_attach(struct capture *, struct remote *remote, const struct attach_options *)
{
	return refuse(remote, "start the program with `pausewatch record --` instead");
}

struct error *ruby_take_snapshot(struct remote *remote, const struct snapshot_limits *,
				 struct snapshot_file *)
{
	return refuse(remote, "have the program write a file with ObjectSpace.dump_all, and run "
			      "`pausewatch heap FILE`");
}
