/*
 * Even a static glibc loads modules from the host: to look up users, to convert text (see utf16.c),
 * and for dlopen. They were built for the host's glibc and can crash ours, so none is loaded.
 */
#include <nss.h>
#include <stddef.h>

/* For "~name" in a benchmark's command. The reader of /etc/passwd is part of glibc itself. */
__attribute__((constructor)) static void look_up_users_in_files(void)
{
	__nss_configure_lookup("passwd", "files");
}

/* SQLite would call it for an extension. */
void *__wrap_dlopen(const char *path, int flags);
void *__wrap_dlopen(const char *, int)
{
	return NULL;
}
