#include "capture/agent_libc.h"

#include "base/text.h"

/* Alpine names musl after its loader. On Debian that name is a link to libc.so. */
struct error *agent_libc_check(const struct remote *remote)
{
	const struct mapping *libc = remote_mapping_named(remote, "libc.so");

	if (remote_mapping_named(remote, "ld-musl-") ||
	    (libc && text_ends_with(libc->path, "/libc.so")))
		return error_new("it uses musl, and the agent needs glibc");
	return NULL;
}
