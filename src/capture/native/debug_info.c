/*
 * libdw's own dwarf_getscopes searches a whole compilation unit for each address, which would keep
 * the recorder from its rings. So each function is searched for once, and addresses within it.
 */
#include "capture/native/debug_info.h"

#include <dwarf.h>
#include <stdlib.h>

#include "base/text.h"

#define DEEPEST_SCOPES 64

struct function_entry {
	bool has_unit, has_entry;
	Dwarf_Die unit, entry;
};

static bool find_child(Dwarf_Die *parent, uint64_t address, Dwarf_Die *child)
{
	for (int end = dwarf_child(parent, child); !end; end = dwarf_siblingof(child, child)) {
		int tag = dwarf_tag(child);

		if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
		     tag == DW_TAG_lexical_block) &&
		    dwarf_haspc(child, address) == 1)
			return true;
	}
	return false;
}

static struct function_entry *find_function(struct debug_info *info, uint64_t address)
{
	struct function_entry *function =
		dictionary_find(&info->functions, &address, sizeof(address));
	Dwarf_CU *unit = NULL;

	if (function)
		return function;
	function = dictionary_add(&info->functions, &address, sizeof(address), sizeof(*function));
	while (!function->has_unit &&
	       dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &function->unit, NULL) == 0)
		function->has_unit = dwarf_haspc(&function->unit, address) == 1;
	function->has_entry =
		function->has_unit && find_child(&function->unit, address, &function->entry);
	return function;
}

/* The path from the folder in which the unit was compiled. Equal paths are one string. */
static const char *full_path(struct debug_info *info, Dwarf_Die *unit, const char *name)
{
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

	if (!name)
		return NULL;

	bool is_relative = *name != '/' && folder && *folder == '/';
	CLEANUP_FREE char *path =
		is_relative ? must_format("%s/%s", folder, name) : must_strdup(name);
	for (char *dot; (dot = strstr(path, "/./"));)
		memmove(dot, dot + 2, strlen(dot + 2) + 1);

	size_t size = strlen(path) + 1;
	return dictionary_find(&info->files, path, size)
		       ?: memcpy(dictionary_add(&info->files, path, size, size), path, size);
}

static void set_own_line(struct debug_info *info, Dwarf_Die *unit, uint64_t address,
			 struct code_frame *frame)
{
	Dwarf_Line *line = dwarf_getsrc_die(unit, address);
	int number;

	if (!line || dwarf_lineno(line, &number) != 0 || number < 0)
		return;
	frame->file = full_path(info, unit, dwarf_linesrc(line, NULL, NULL));
	frame->line = frame->file ? (uint32_t)number : 0;
}

static void set_calling_line(struct debug_info *info, Dwarf_Die *unit, Dwarf_Die *inlined,
			     struct code_frame *caller)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word file, line;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
	    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
	    dwarf_getsrcfiles(unit, &files, NULL) != 0)
		return;
	caller->file = full_path(info, unit, dwarf_filesrc(files, file, NULL, NULL));
	caller->line = caller->file ? (uint32_t)line : 0;
}

/* The inlined calls that hold the address, the outermost first. Returns their number. */
static size_t find_inlined(Dwarf_Die scope, uint64_t address, Dwarf_Die *inlined)
{
	size_t count = 0;
	Dwarf_Die child;

	for (size_t depth = 0; depth < DEEPEST_SCOPES && find_child(&scope, address, &child);
	     depth++) {
		if (dwarf_tag(&child) == DW_TAG_inlined_subroutine && dwarf_diename(&child))
			inlined[count++] = child;
		scope = child;
	}
	return count;
}

void debug_info_describe(struct debug_info *info, const struct function_symbol *symbol,
			 uint64_t address, struct code_place *place)
{
	struct function_entry *function = info->dwarf ? find_function(info, symbol->address) : NULL;
	struct code_frame frame = { 0 };
	Dwarf_Die inlined[DEEPEST_SCOPES];
	size_t count = 0;

	if (function && function->has_unit)
		set_own_line(info, &function->unit, address, &frame);
	if (function && function->has_entry)
		count = find_inlined(function->entry, address, inlined);
	while (count--) {
		frame.function = dwarf_diename(&inlined[count]);
		/* The compiler splits a function, and calls one part inlined into the other. */
		if (!count && text_equal(frame.function, symbol->name))
			break;
		*ARRAY_PUSH(place->frames) = frame;
		frame = (struct code_frame){ 0 };
		set_calling_line(info, &function->unit, &inlined[count], &frame);
	}
	frame.function = symbol->name;
	*ARRAY_PUSH(place->frames) = frame;
}
