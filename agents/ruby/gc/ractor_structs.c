#include "ruby/gc/ractor_structs.h"

#include <fcntl.h>
#include <unistd.h>

#include "ruby/vm.h"

#define MOST_RACTORS 1000000
#define LARGEST_RACTOR_BYTES 4096

/* struct RTypedData. */
struct wrapper {
	VALUE before[4];
	const void *data;
};

struct list_node {
	const struct list_node *next, *previous;
};

/* rb_vm_t. */
struct ruby_vm {
	VALUE self;
	struct list_node ractors;
};

/* rb_thread_t. */
struct ruby_thread {
	struct list_node siblings;
	VALUE self;
	const struct ruby_ractor *ractor;
	const struct ruby_vm *vm;
};

static bool layout_is_known;

static const struct wrapper *wrapper_of(VALUE object)
{
	return (const struct wrapper *)object; // NOLINT(performance-no-int-to-ptr)
}

/* Writing from a bad address to a pipe gives EFAULT, where a load would crash. */
static bool copy(const int pipe[2], const void *from, void *to, size_t size)
{
	return write(pipe[1], from, size) == (ssize_t)size &&
	       read(pipe[0], to, size) == (ssize_t)size;
}

static bool with_pipe(bool (*use)(const int pipe[2], void *argument), void *argument)
{
	int pipe[2];

	if (pipe2(pipe, O_CLOEXEC | O_NONBLOCK) != 0)
		return false;

	bool result = use(pipe, argument);
	close(pipe[0]);
	close(pipe[1]);
	return result;
}

/* A Ractor's struct and its Ruby object point at each other. */
static bool is_ractor(const int pipe[2], const struct ruby_ractor *address)
{
	struct ruby_ractor ractor;
	struct wrapper wrapper;

	return copy(pipe, address, &ractor, sizeof(ractor)) && ractor.id &&
	       copy(pipe, wrapper_of(ractor.self), &wrapper, sizeof(wrapper)) &&
	       wrapper.data == address;
}

static bool check_layout(const int pipe[2], void *)
{
	VALUE self = rb_thread_current();
	struct ruby_thread thread;

	return copy(pipe, wrapper_of(self)->data, &thread, sizeof(thread)) && thread.self == self &&
	       is_ractor(pipe, thread.ractor);
}

bool ractor_structs_init(void)
{
	layout_is_known = vm_api_version() >= 400 && with_pipe(check_layout, NULL);
	return layout_is_known;
}

static const struct ruby_thread *current_thread(void)
{
	return wrapper_of(rb_thread_current())->data;
}

const struct ruby_ractor *ractor_current(void)
{
	return layout_is_known ? current_thread()->ractor : NULL;
}

/* Returns false at the end of the list, or if it cannot be read. */
static bool advance(const int pipe[2], const struct list_node **node)
{
	struct list_node links;

	*node = copy(pipe, *node, &links, sizeof(links)) ? links.next : NULL;
	return *node && *node != &current_thread()->vm->ractors;
}

/* A Ractor's node lies deep in its struct. Ours is the first node after our own struct begins. */
static uintptr_t find_node_offset(const int pipe[2])
{
	const struct list_node *node = &current_thread()->vm->ractors;
	uintptr_t offset = UINTPTR_MAX;

	for (int i = 0; i < MOST_RACTORS && advance(pipe, &node); i++) {
		uintptr_t distance = (uintptr_t)node - (uintptr_t)ractor_current();

		offset = distance < offset ? distance : offset;
	}
	return offset;
}

static bool walk_ractors(const int pipe[2], void *visitor)
{
	void (*visit)(const struct ruby_ractor *) = *(typeof(visit) *)visitor;
	const struct list_node *head = &current_thread()->vm->ractors, *node = head;
	uintptr_t offset = find_node_offset(pipe);

	if (offset > LARGEST_RACTOR_BYTES)
		return false;
	for (int i = 0; i < MOST_RACTORS && advance(pipe, &node); i++) {
		const struct ruby_ractor *ractor = (const void *)((const char *)node - offset);

		if (!is_ractor(pipe, ractor))
			return false;
		visit(ractor);
	}
	return node == head;
}

bool ractor_for_each(void (*visit)(const struct ruby_ractor *ractor))
{
	return layout_is_known && with_pipe(walk_ractors, &visit);
}
