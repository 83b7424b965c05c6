/*
 * Only libdw's plain readers are used. Its dwfl layer would look for debug files on the network,
 * and would read a library again for each process.
 */
#include "capture/native/binary.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "capture/native/debug_info.h"
#include "capture/native/processor.h"

/* Each keeps one or two files open. */
#define MOST_BINARIES 128
#define LONGEST_BUILD_ID 64

struct binary {
	Elf *elf, *debug_file;
	Dwarf_CFI *call_frames;
	char *build_id;
	bool has_names, is_stripped;
	struct symbol_table symbols;
	struct debug_info debug_info;
	struct dictionary rules, places; /* By offset. */
};

static struct dictionary binaries;

struct error *binary_check_support(void)
{
	return NULL;
}

/* The target chooses the path, so nothing is opened for reading until it is known to be a file. */
static int open_regular(const char *path, struct stat *status)
{
	CLEANUP_CLOSE int handle = open(path, O_PATH | O_CLOEXEC);

	if (handle < 0 || fstat(handle, status) != 0 || !S_ISREG(status->st_mode))
		return -1;

	CLEANUP_FREE char *by_handle = must_format("/proc/self/fd/%d", handle);
	return open(by_handle, O_RDONLY | O_CLOEXEC);
}

/* Takes the descriptor if it succeeds. A file that is mapped could be cut short under us. */
static Elf *begin_elf(int *fd)
{
	elf_version(EV_CURRENT);

	Elf *elf = *fd >= 0 ? elf_begin(*fd, ELF_C_READ, NULL) : NULL;
	if (elf && elf_kind(elf) == ELF_K_ELF) {
		*fd = -1;
		return elf;
	}
	elf_end(elf);
	return NULL;
}

static char *read_build_id(Elf *elf)
{
	const void *bytes;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;

	if (size < 2 || size > LONGEST_BUILD_ID)
		return NULL;

	char *text = must_calloc((size_t)size * 2 + 1, 1);
	for (ssize_t i = 0; i < size; i++)
		snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
	return text;
}

static Elf *open_debug_file(const char *folder, const char *build_id)
{
	CLEANUP_FREE char *path =
		must_format("%s/.build-id/%.2s/%s.debug", folder, build_id, build_id + 2);
	struct stat status;
	CLEANUP_CLOSE int fd = open_regular(path, &status);
	int taken = fd;
	Elf *elf = begin_elf(&fd);
	CLEANUP_FREE char *own_id = read_build_id(elf);

	if (text_equal(own_id, build_id))
		return elf;
	elf_end(elf);
	fd = taken;
	return NULL;
}

static Elf *find_debug_file(pid_t pid, const char *build_id)
{
	CLEANUP_FREE char *in_container = must_format("/proc/%d/root/usr/lib/debug", pid);
	const char *folders[] = { getenv(DEBUG_FOLDER_VARIABLE), "/usr/lib/debug", in_container };
	Elf *elf = NULL;

	for (size_t i = 0; build_id && !elf && i < ARRAY_SIZE(folders); i++)
		elf = folders[i] ? open_debug_file(folders[i], build_id) : NULL;
	return elf;
}

static struct binary *open_if_mapped(pid_t pid, const char *path, uint64_t inode)
{
	struct stat status;
	CLEANUP_CLOSE int fd = open_regular(path, &status);

	if (fd < 0 || status.st_ino != inode)
		return NULL;

	uint64_t key[] = { status.st_dev, status.st_ino, (uint64_t)status.st_mtim.tv_sec,
			   (uint64_t)status.st_mtim.tv_nsec };
	struct binary *binary = dictionary_find(&binaries, key, sizeof(key));
	if (binary || binaries.values.count >= MOST_BINARIES)
		return binary;

	Elf *elf = begin_elf(&fd);
	if (!elf)
		return NULL;
	binary = dictionary_add(&binaries, key, sizeof(key), sizeof(*binary));
	binary->elf = elf;
	binary->call_frames = dwarf_getcfi_elf(elf);
	binary->build_id = read_build_id(elf);
	binary->debug_file = find_debug_file(pid, binary->build_id);
	return binary;
}

/* The second way serves for a process that has ended, and for one in a chroot. */
struct binary *binary_open(pid_t pid, const char *path, uint64_t inode)
{
	CLEANUP_FREE char *from_its_root = must_format("/proc/%d/root%s", pid, path);

	return open_if_mapped(pid, from_its_root, inode) ?: open_if_mapped(pid, path, inode);
}

static bool find_address(const struct binary *binary, uint64_t offset, uint64_t *address)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz) {
			*address = offset - segment.p_offset + segment.p_vaddr;
			return true;
		}
	}
	return false;
}

/* False unless the register was saved at a fixed distance from the caller's stack pointer. */
static bool find_saved(Dwarf_Frame *frame, int number, int64_t *offset)
{
	Dwarf_Op room[3], *steps;
	size_t count;

	if (dwarf_frame_register(frame, number, room, &steps, &count) != 0 || count != 2 ||
	    steps[0].atom != DW_OP_call_frame_cfa || steps[1].atom != DW_OP_plus_uconst)
		return false;
	*offset = (int64_t)steps[1].number;
	return true;
}

static bool is_unchanged(Dwarf_Frame *frame, int number)
{
	Dwarf_Op room[3], *steps;
	size_t count;

	return dwarf_frame_register(frame, number, room, &steps, &count) == 0 && !count && !steps;
}

/* Compilers need other rules only for linkage stubs and for frames that align the stack anew. */
static struct unwind_rule read_rule(const struct binary *binary, uint64_t offset)
{
	struct unwind_rule rule = { 0 };
	CLEANUP_FREE Dwarf_Frame *frame = NULL;
	Dwarf_Op *steps;
	uint64_t address;
	size_t count;

	if (!binary->call_frames || !find_address(binary, offset, &address) ||
	    dwarf_cfi_addrframe(binary->call_frames, address, &frame) != 0 ||
	    dwarf_frame_cfa(frame, &steps, &count) != 0 || count != 1 ||
	    steps->atom != DW_OP_bregx ||
	    (steps->number != DWARF_FRAME_POINTER && steps->number != DWARF_STACK_POINTER))
		return rule;
	rule.from_frame_pointer = steps->number == DWARF_FRAME_POINTER;
	rule.stack_offset = (int64_t)steps->number2;
	rule.saves_frame_pointer =
		find_saved(frame, DWARF_FRAME_POINTER, &rule.frame_pointer_offset);

	int return_register = dwarf_frame_info(frame, NULL, NULL, NULL);
	rule.returns_by_link = HAS_LINK_REGISTER && is_unchanged(frame, return_register);
	rule.known =
		rule.returns_by_link || find_saved(frame, return_register, &rule.return_offset);
	return rule;
}

struct unwind_rule binary_unwind_rule(struct binary *binary, uint64_t offset)
{
	struct unwind_rule *rule = dictionary_find(&binary->rules, &offset, sizeof(offset));

	if (!rule) {
		rule = dictionary_add(&binary->rules, &offset, sizeof(offset), sizeof(*rule));
		*rule = read_rule(binary, offset);
	}
	return *rule;
}

/* Put off until a sample needs it, since debug information can take long to unpack. */
static void read_names(struct binary *binary)
{
	binary->has_names = true;
	binary->is_stripped =
		!symbol_table_read(&binary->symbols, binary->debug_file, SHT_SYMTAB) &&
		!symbol_table_read(&binary->symbols, binary->elf, SHT_SYMTAB);
	if (binary->is_stripped)
		symbol_table_read(&binary->symbols, binary->elf, SHT_DYNSYM);
	binary->debug_info.dwarf =
		dwarf_begin_elf(binary->debug_file ?: binary->elf, DWARF_C_READ, NULL);
}

const struct code_place *binary_place(struct binary *binary, uint64_t offset)
{
	struct code_place *place = dictionary_find(&binary->places, &offset, sizeof(offset));
	const struct function_symbol *symbol;
	uint64_t address;

	if (place)
		return place;
	if (!binary->has_names)
		read_names(binary);
	place = dictionary_add(&binary->places, &offset, sizeof(offset), sizeof(*place));
	if (find_address(binary, offset, &address) &&
	    (symbol = symbol_table_find(&binary->symbols, address)))
		debug_info_describe(&binary->debug_info, symbol, address, place);
	return place;
}

bool binary_is_stripped(const struct binary *binary)
{
	return binary->is_stripped;
}

const char *binary_build_id(const struct binary *binary)
{
	return binary->build_id;
}
