#include "capture/native/unwind.h"

#include "capture/native/processor.h"

/* That of a function that has not moved the stack pointer, such as a linkage stub. */
static const struct unwind_rule frameless = { .known = true,
					      .returns_by_link = HAS_LINK_REGISTER,
					      .stack_offset = HAS_LINK_REGISTER ? 0 : 8,
					      .return_offset = -8 };

struct walk {
	struct code_map *map;
	struct wire_registers registers;
	struct cursor copy;
	uint64_t copy_address;
	uint64_t link; /* The link register, which is known only in the innermost call; or 0. */
};

static bool read_word(const struct walk *walk, uint64_t address, uint64_t *word)
{
	struct cursor in = walk->copy;

	return cursor_skip(&in, address - walk->copy_address) &&
	       cursor_copy(&in, sizeof(*word), word);
}

static struct unwind_rule find_rule(const struct walk *walk)
{
	uint64_t offset;
	struct mapped_file *file = code_map_find(walk->map, walk->registers.instruction, &offset);

	return file && file->binary ? binary_unwind_rule(file->binary, offset)
				    : (struct unwind_rule){ 0 };
}

/* 0 if it is unknown. Only a function that has not stored it can have an empty frame. */
static uint64_t find_return_address(const struct walk *walk, struct unwind_rule rule,
				    uint64_t callers_stack)
{
	uint64_t address = 0;

	if (rule.returns_by_link)
		return callers_stack >= walk->registers.stack ? walk->link : 0;
	if (callers_stack > walk->registers.stack)
		read_word(walk, callers_stack + (uint64_t)rule.return_offset, &address);
	return address;
}

static bool step_to_caller(struct walk *walk, struct unwind_rule rule)
{
	struct wire_registers *registers = &walk->registers;
	uint64_t base = rule.from_frame_pointer ? registers->frame : registers->stack;
	uint64_t stack = base + (uint64_t)rule.stack_offset;
	uint64_t return_address = rule.known ? find_return_address(walk, rule, stack) : 0;

	if (!return_address)
		return false;
	/* In an epilogue its place may lie below the copy, but then the register has it again. */
	if (rule.saves_frame_pointer)
		read_word(walk, stack + (uint64_t)rule.frame_pointer_offset, &registers->frame);
	registers->instruction = (return_address & RETURN_ADDRESS_MASK) - 1;
	registers->stack = stack;
	walk->link = 0;
	return true;
}

static bool add_call(struct native_calls *calls, const struct walk *walk)
{
	if (calls->count == UNWIND_MOST_CALLS)
		return false;
	calls->calls[calls->count++] =
		(struct native_call){ walk->registers.instruction, walk->registers.stack };
	return true;
}

void unwind_entry(struct code_map *map, struct wire_registers registers, struct cursor stack,
		  struct native_calls *entry)
{
	struct walk walk = { map, registers, stack, registers.stack, 0 };

	walk.registers.instruction--;
	entry->count = 0;
	while (add_call(entry, &walk) && step_to_caller(&walk, find_rule(&walk)))
		continue;
}

static bool is_in(const struct native_calls *calls, struct wire_registers registers)
{
	for (size_t i = 0; i < calls->count; i++)
		if (calls->calls[i].instruction == registers.instruction &&
		    calls->calls[i].stack == registers.stack)
			return true;
	return false;
}

bool unwind_sample(struct code_map *map, struct wire_registers registers, struct cursor stack,
		   const struct native_calls *entry, struct native_calls *sample)
{
	struct walk walk = { map, registers, stack, registers.stack, 0 };
	struct unwind_rule rule = find_rule(&walk);
	bool is_guess = !rule.known;

	if (HAS_LINK_REGISTER)
		cursor_copy(&walk.copy, sizeof(walk.link), &walk.link);
	sample->count = 0;
	if (is_guess)
		rule = frameless;
	for (; add_call(sample, &walk) && step_to_caller(&walk, rule); rule = find_rule(&walk))
		if (is_in(entry, walk.registers))
			return true;
	/* Only reaching the entry shows that a guess was right. */
	if (is_guess)
		sample->count = 1;
	return false;
}
