/*
 * What an executable or shared library tells about its machine code. A binary is read once, however
 * many processes map it, and lasts until pausewatch exits, as does all that these functions return.
 * Offsets are from the start of the file.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* A further folder of debug files, laid out like /usr/lib/debug. */
#define DEBUG_FOLDER_VARIABLE "PAUSEWATCH_DEBUG_DIR"

struct binary;

struct code_frame {
	const char *function;
	const char *file; /* NULL without debug information, and then the line is 0. */
	uint32_t line;
};

/* The function that an instruction is in, and then those that it was inlined into. */
struct code_place {
	ARRAY(struct code_frame) frames; /* Empty if no symbol covers the instruction. */
};

/* How to find the caller's registers. Its stack pointer is one of ours plus `stack_offset`. */
struct unwind_rule {
	bool known, from_frame_pointer, saves_frame_pointer;
	bool returns_by_link; /* The return address is in the link register, not on the stack. */
	int64_t stack_offset;
	int64_t return_offset, frame_pointer_offset; /* From the caller's stack pointer. */
};

/* Fails, with the way out, if pausewatch was built without libdw. */
[[nodiscard]] struct error *binary_check_support(void);

/* The file that the process has mapped. NULL if it cannot be read, or has been replaced. */
struct binary *binary_open(pid_t pid, const char *path, uint64_t inode);

struct unwind_rule binary_unwind_rule(struct binary *binary, uint64_t offset);
const struct code_place *binary_place(struct binary *binary, uint64_t offset);

/* It has only its exported names, and no debug file was found. */
bool binary_is_stripped(const struct binary *binary);
/* In hexadecimal; NULL if it has none. */
const char *binary_build_id(const struct binary *binary);
