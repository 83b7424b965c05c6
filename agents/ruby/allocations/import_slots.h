/*
 * Redirects the calls that loaded libraries make to a function of another, by rewriting the slots
 * in which the dynamic linker put its address. Call these at a safe point, one thread at a time.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct redirection {
	const char *name;
	void *original; /* NULL if this process has no such function. */
	void *replacement; /* It must stay callable for ever: the program may copy its address. */
};

struct import_slots {
	const struct redirection *redirections; /* The first is of malloc. */
	size_t count;
	const void *vital; /* An address in the library that must be redirected: Ruby. */
	bool vital_is_redirected;
	/* How far the list of libraries has been dealt with. They start at 0. */
	unsigned long long loads, unloads;
	size_t libraries;
};

/*
 * A library has all of its slots redirected, or none: it is left alone if it defines one of the
 * functions, or is bound to other ones than we are. Call it again for libraries that were loaded
 * since; it is cheap if there are none.
 */
void import_slots_redirect(struct import_slots *slots);
void import_slots_restore(struct import_slots *slots);
