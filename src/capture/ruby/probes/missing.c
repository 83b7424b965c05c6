/* Built instead of probes.c where libbpf or clang is missing. */
#include "capture/ruby/method.h"

struct error *probes_attach(struct capture *, struct remote *)
{
	return error_new("this pausewatch was built without probes; install libbpf and clang, and "
			 "build it with -Dprobes=enabled");
}
