/* Where the JVM has put machine code, by page. It never unmaps such a page. */
#pragma once

#include <jvmti.h>
#include <stdbool.h>
#include <stdint.h>

void code_map_add(const void *start, jint size);
void JNICALL code_map_on_stub(jvmtiEnv *jvmti, const char *name, const void *start, jint size);

/* Hook-safe. */
bool code_map_has(uintptr_t address);
bool code_map_is_interpreter(uintptr_t address);
/* The routines that code from C1 calls for the slow paths of G1's write barriers. */
bool code_map_is_barrier(uintptr_t address);
