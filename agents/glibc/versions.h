/*
 * Agents load into any glibc from 2.28, whichever one they were built with. The compiler includes
 * this file first in each of their sources, and tests/cli/structure.bats checks the result.
 *
 * glibc 2.32 and 2.34 moved these functions from libdl and libpthread into libc, under new symbol
 * versions. Asking for the old version is not enough: before 2.30 the loader also insists on the
 * library in which the linker saw it. So they are imported with no version, and come from
 * wherever the process has them. Ruby and the JVM always load both libraries.
 */
#pragma once

#define IMPORT_UNVERSIONED(used, imported) __asm__(".symver " #used ", " #imported "@")

IMPORT_UNVERSIONED(dladdr, dladdr);
IMPORT_UNVERSIONED(dlerror, dlerror);
IMPORT_UNVERSIONED(dlsym, dlsym);
IMPORT_UNVERSIONED(pthread_create, pthread_create);
IMPORT_UNVERSIONED(pthread_detach, pthread_detach);
IMPORT_UNVERSIONED(pthread_getspecific, pthread_getspecific);
IMPORT_UNVERSIONED(pthread_join, pthread_join);
IMPORT_UNVERSIONED(pthread_setname_np, pthread_setname_np);
IMPORT_UNVERSIONED(pthread_sigmask, pthread_sigmask);

/* From 2.38 the headers choose variants that also read "0b101", which agents do not need. */
IMPORT_UNVERSIONED(__isoc23_strtol, strtol);
IMPORT_UNVERSIONED(__isoc23_strtoul, strtoul);
IMPORT_UNVERSIONED(__isoc23_strtoull, strtoull);
