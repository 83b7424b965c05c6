/*
 * An open request is known by its fiber and by the frame of the call that began it. A count of
 * calls and returns would not do: an attach can come between the two, and a stack overflow skips
 * the return's event. Both are plain addresses, so no object is kept alive.
 *
 * Ractors run handlers in parallel. A place is claimed by a compare-and-swap of its key, and from
 * then on only its own fiber touches it.
 */
#include "ruby/requests/calls.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/profile.h"
#include "common/session.h"
#include "model/counter_names.h"
#include "ruby/objects.h"
#include "ruby/requests/targets.h"
#include "wire/clock.h"
#include "wire/hash.h"

#define PLACES 4096
#define PLACES_A_KEY 32

/* The first members of Ruby's rb_execution_context_t, rb_control_frame_t and rb_trace_arg_t. */
struct fiber {
	const VALUE *stack;
	size_t stack_size;
};

struct frame_head {
	const void *pc, *sp, *code;
};

struct trace_event {
	uint32_t type;
	const struct fiber *fiber;
	const struct frame_head *frame; /* The frames of callees have lower addresses. */
	VALUE self; /* It shows whether the layout still holds. */
};

struct open_request {
	const struct frame_head *frame;
	const void *code;
	enum target_role named_by;
	struct wire_served_request record;
};

static struct {
	_Atomic uintptr_t keys[PLACES]; /* A fiber plus a lane; 0 for a free place. */
	struct open_request open[PLACES];
	_Atomic int64_t lost;
	_Atomic bool has_warned, has_lost, awaits_ring;
	ID action_name, action_missing, sidekiq_context;
	VALUE class_key;
} calls;

static void forget_all(void)
{
	for (size_t place = 0; place < PLACES; place++)
		calls.keys[place] = 0;
	calls.lost = 0;
	calls.has_warned = calls.has_lost = false;
}

void calls_on_fork_in_child(bool will_be_recorded)
{
	calls.awaits_ring = will_be_recorded;
	if (will_be_recorded)
		forget_all();
}

void calls_start(void)
{
	if (!atomic_exchange(&calls.awaits_ring, false))
		forget_all();
	calls_report_losses();
	calls.action_name = rb_intern("@_action_name");
	calls.action_missing = rb_intern("action_missing");
	calls.sidekiq_context = rb_intern("sidekiq_context");
	calls.class_key = vm_symbol("class");
}

void calls_stop(void)
{
	calls.awaits_ring = false;
}

void calls_report_losses(void)
{
	int64_t lost = calls.lost && session_ring() ? atomic_exchange(&calls.lost, 0) : 0;

	if (lost)
		profile_send_counter(COUNTER_REQUESTS_LOST, lost);
}

/* The first loss is reported at once, since there may be no later chance. */
static void count_loss(void)
{
	calls.lost++;
	if (!atomic_exchange(&calls.has_lost, true))
		calls_report_losses();
}

static struct open_request *find(uintptr_t key)
{
	uint64_t first = hash_word(HASH_SEED, key);

	for (size_t i = 0; i < PLACES_A_KEY; i++)
		if (calls.keys[(first + i) % PLACES] == key)
			return &calls.open[(first + i) % PLACES];
	return NULL;
}

static struct open_request *claim(uintptr_t key)
{
	uint64_t first = hash_word(HASH_SEED, key);

	for (size_t i = 0; i < PLACES_A_KEY; i++)
		if (atomic_compare_exchange_strong(&calls.keys[(first + i) % PLACES],
						   &(uintptr_t){ 0 }, key))
			return &calls.open[(first + i) % PLACES];
	return NULL;
}

static void append_name(struct open_request *request, const char *text)
{
	char *name = request->record.name;
	size_t used = strlen(name), length = strnlen(text, sizeof(request->record.name) - 1 - used);

	memcpy(name + used, text, length);
	name[used + length] = '\0';
}

static void set_name(struct open_request *request, enum target_role role, const char *text)
{
	request->named_by = role;
	request->record.name[0] = '\0';
	append_name(request, text);
}

/* The name of a class inside an anonymous module has an address in it. */
static const char *class_name(VALUE object)
{
	const char *name = object_text(rb_mod_name(rb_obj_class(object)));

	return name && *name != '#' ? name : "(anonymous)";
}

/* Sidekiq keeps it for its log lines. Of a wrapper such as Active Job's, it is the class inside. */
static const char *sidekiq_job_name(void)
{
	VALUE context = rb_thread_local_aref(rb_thread_current(), calls.sidekiq_context);
	VALUE name = object_is(context, RUBY_T_HASH)
			     ? rb_hash_lookup2(context, calls.class_key, vm_nil)
			     : vm_nil;

	return object_text(name) ?: "Sidekiq";
}

/* With action_missing, the action is whatever the URL said. */
static void name_by_action(struct open_request *request, VALUE controller)
{
	bool takes_any = rb_method_boundp(rb_obj_class(controller), calls.action_missing, 0);

	set_name(request, ROLE_ACTION, class_name(controller));

	const char *action =
		takes_any ? NULL : object_text(rb_ivar_get(controller, calls.action_name));
	if (action) {
		append_name(request, "#");
		append_name(request, action);
	}
}

static void name(struct open_request *request, const struct target *target, VALUE self)
{
	switch (target->role) {
	case ROLE_RACK:
		set_name(request, target->role, "Rack");
		break;
	case ROLE_RAILS:
		set_name(request, target->role, "Rails (no controller)");
		break;
	case ROLE_CONTROLLER:
	case ROLE_ACTIVE_JOB:
		set_name(request, target->role, class_name(self));
		break;
	case ROLE_ACTION:
		name_by_action(request, self);
		break;
	case ROLE_SIDEKIQ:
		set_name(request, target->role, sidekiq_job_name());
		break;
	case ROLE_CHOSEN:
		set_name(request, target->role, target->name);
		break;
	}
}

/*
 * After a stack overflow, another method may have the frame of a chosen one. A compaction can move
 * the code, but then a recursive call has the new address too. A server needs no such check, since
 * it begins every request at the same depth.
 */
static bool is_inside(const struct open_request *request, const struct trace_event *event)
{
	const struct frame_head *frame = request->frame;

	if (event->frame >= frame)
		return false;
	return request->named_by != ROLE_CHOSEN ||
	       ((const VALUE *)(frame + 1) <= event->fiber->stack + event->fiber->stack_size &&
		(frame->code == request->code || frame->code == event->frame->code));
}

static void on_call(const struct target *target, const struct trace_event *event)
{
	struct open_request *request = find((uintptr_t)event->fiber + target->lane);

	if (request && is_inside(request, event)) {
		/* A web request takes the first name of each better kind. A job keeps its own. */
		if (target->role <= ROLE_ACTION && target->role > request->named_by)
			name(request, target, event->self);
		return;
	}
	if (target->role == ROLE_CONTROLLER || target->role == ROLE_ACTION ||
	    !target_applies_to(target, event->self))
		return;
	if (request) /* Its frame is gone. */
		count_loss();
	else
		request = claim((uintptr_t)event->fiber + target->lane);
	if (!request) {
		count_loss();
		return;
	}
	request->frame = event->frame;
	request->code = event->frame->code;
	name(request, target, event->self);
	request->record.thread = gettid();
	request->record.start_ns = monotonic_ns();
}

static void on_return(const struct target *target, const struct trace_event *event,
		      struct ring *ring)
{
	struct open_request *request = find((uintptr_t)event->fiber + target->lane);

	if (!request || event->frame < request->frame)
		return;

	struct wire_served_request *record = &request->record;
	size_t size = offsetof(struct wire_served_request, name) + strlen(record->name) + 1;

	record->end_ns = monotonic_ns();
	/* The other half of the ring is kept for pauses. */
	if (event->frame != request->frame || !ring || ring_words_used(ring) > RING_WORDS / 2 ||
	    !ring_push(ring, WIRE_SERVED_REQUEST, record, (size + 7) & ~(size_t)7))
		count_loss();
	else
		calls_report_losses();
	calls.keys[request - calls.open] = 0;
}

void on_traced_call(VALUE tracepoint, void *data)
{
	const struct target *target = data;
	struct ring *ring = session_ring();

	if (!target->wanted || !(ring || calls.awaits_ring))
		return;

	int saved_errno = errno;
	struct trace_event *event = rb_tracearg_from_tracepoint(tracepoint);

	if (event->self != rb_tracearg_self(event)) {
		if (!atomic_exchange(&calls.has_warned, true))
			profile_send_note(NOTE_WARNING, "requests_not_seen",
					  "Requests cannot be seen in this version of Ruby.");
	} else if (event->type == RUBY_EVENT_CALL) {
		on_call(target, event);
	} else {
		on_return(target, event, ring);
	}
	errno = saved_errno;
}
