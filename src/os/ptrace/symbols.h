/*
 * Exported symbols and code of another process, from its memory. No file is opened, so this works
 * for a stripped binary, one that an upgrade has replaced, and one in another mount namespace.
 */
#pragma once

#include "os/ptrace/remote.h"

/* The module is the mapping of an ELF file's start. 0 if it does not define the symbol. */
uintptr_t symbol_in_module(const struct remote *remote, const struct mapping *module,
			   const char *name);

/* Searches the modules whose names contain the text. Sets *module, unless that is NULL. */
uintptr_t symbol_find(const struct remote *remote, const char *module_text, const char *name,
		      const struct mapping **module);

/* An address in the module's code that holds these bytes, or 0. */
uintptr_t code_find(const struct remote *remote, const struct mapping *module, const void *bytes,
		    size_t size);
