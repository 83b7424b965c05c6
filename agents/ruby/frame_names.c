/*
 * Frames are known by their address, so a known one must not die or move. An array keeps them
 * alive; it grows old, and so costs a minor collection nothing. It does not pin them, which would
 * fragment the heap: after a compaction they are all named anew.
 */
#include "ruby/frame_names.h"

#include <string.h>

#include "common/profile.h"
#include "ruby/gc_counters.h"
#include "ruby/stack_walk.h"
#include "ruby/vm.h"
#include "wire/hash.h"

#define MOST_KNOWN 16384
#define PLACES (2 * MOST_KNOWN)

static struct {
	VALUE frames[PLACES];
	uint16_t keys[PLACES];
	uint32_t count;
	int64_t compactions;
	VALUE keeper;
} known;

static void forget_addresses(void)
{
	if (known.count)
		memset(known.frames, 0, sizeof(known.frames));
	known.compactions = gc_counters_compactions();
}

void frame_names_reset(void)
{
	if (!known.keeper) {
		known.keeper = rb_obj_hide(rb_ary_new());
		rb_gc_register_mark_object(known.keeper);
	}
	rb_ary_clear(known.keeper);
	forget_addresses();
	known.count = 0;
}

void frame_names_prepare(void)
{
	if (known.count > MOST_KNOWN - STACK_MOST_FRAMES ||
	    known.compactions != gc_counters_compactions())
		frame_names_reset();
}

static size_t place_of(VALUE frame)
{
	size_t place = hash_word(HASH_SEED, frame) % PLACES;

	while (known.frames[place] && known.frames[place] != frame)
		place = (place + 1) % PLACES;
	return place;
}

bool frame_names_know(VALUE frame)
{
	return known.frames[place_of(frame)] != 0;
}

static const char *text_of(volatile VALUE *string)
{
	return *string == vm_nil ? NULL : rb_string_value_cstr(string);
}

/* Ruby's own methods that are written in Ruby, such as Integer#times, are runtime like its C. */
static VALUE send_frame(VALUE frame)
{
	volatile VALUE label = rb_profile_frame_full_label(frame);
	volatile VALUE path = rb_profile_frame_path(frame);
	volatile VALUE absolute = path == vm_nil ? vm_nil : rb_profile_frame_absolute_path(frame);
	const char *name = text_of(&label) ?: "(unknown)";
	const char *file = text_of(&absolute) ?: text_of(&path);
	bool runtime = !file || !strncmp(file, "<internal:", strlen("<internal:"));
	bool sent =
		profile_send_frame(known.count, runtime ? FRAME_RUNTIME : FRAME_SOURCE, name, file);

	if (sent)
		rb_ary_push(known.keeper, frame);
	return sent;
}

bool frame_names_key(VALUE frame, uint32_t *key)
{
	VALUE sent;

	if (!frame_names_know(frame)) {
		if (!vm_try(send_frame, frame, &sent) || !sent)
			return false;
		/* Naming allocates, and so may compact. The keys given so far still stand. */
		if (known.compactions != gc_counters_compactions())
			forget_addresses();
		known.keys[place_of(frame)] = (uint16_t)known.count++;
		known.frames[place_of(frame)] = frame;
	}
	*key = known.keys[place_of(frame)];
	return true;
}
