/* How the processor's calls and registers appear to an unwinder. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

enum { DWARF_FRAME_POINTER = 6, DWARF_STACK_POINTER = 7 };
#define HAS_LINK_REGISTER false
#define RETURN_ADDRESS_MASK UINT64_MAX

#elif defined(__aarch64__)

enum { DWARF_FRAME_POINTER = 29, DWARF_STACK_POINTER = 31 };
/* A call puts its return address in a register, and a leaf function leaves it there. */
#define HAS_LINK_REGISTER true
/* Pointer authentication signs a return address in its upper bits. */
#define RETURN_ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

#endif
