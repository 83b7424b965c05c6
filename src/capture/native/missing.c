/* Built instead of the files that need libdw. */
#include "capture/native/binary.h"

struct error *binary_check_support(void)
{
	return error_new("this pausewatch was built without --native; install elfutils' libdw, and "
			 "build it with -Dnative=enabled");
}

struct binary *binary_open(pid_t, const char *, uint64_t)
{
	return NULL;
}

struct unwind_rule binary_unwind_rule(struct binary *, uint64_t)
{
	return (struct unwind_rule){ 0 };
}

const struct code_place *binary_place(struct binary *, uint64_t)
{
	return NULL;
}

bool binary_is_stripped(const struct binary *)
{
	return false;
}

const char *binary_build_id(const struct binary *)
{
	return NULL;
}
