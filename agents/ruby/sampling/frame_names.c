/*
 * Frames are known by their address, and are not kept alive: a method entry leads to its class,
 * and a singleton class to its object. So after each collection an address may hold another frame,
 * and a fingerprint, which takes no allocation, shows whether it does.
 */
#include "ruby/sampling/frame_names.h"

#include <stdio.h>
#include <string.h>

#include "common/profile.h"
#include "ruby/gc/ractors.h"
#include "ruby/sampling/stack_walk.h"
#include "ruby/vm.h"
#include "wire/hash.h"

#define MOST_KNOWN 16384
#define PLACES (2 * MOST_KNOWN)
#define LONGEST_TEXT 1000

struct known_frame {
	VALUE frame;
	uint64_t fingerprint;
	uint32_t key, checked_at_mark;
};

static struct {
	uint32_t count;
	_Atomic uint32_t marks;
	struct known_frame places[PLACES];
} known;

void frame_names_on_mark(void)
{
	known.marks++;
}

void frame_names_reset(void)
{
	if (known.count)
		memset(known.places, 0, sizeof(known.places));
	known.count = 0;
}

void frame_names_prepare(void)
{
	if (known.count > MOST_KNOWN - STACK_MOST_FRAMES)
		frame_names_reset();
}

static struct known_frame *place_of(VALUE frame)
{
	size_t place = hash_word(HASH_SEED, frame) % PLACES;

	while (known.places[place].frame && known.places[place].frame != frame)
		place = (place + 1) % PLACES;
	return &known.places[place];
}

/* A Ractor that has a heap of its own collects without our hearing of it. */
static bool is_current(const struct known_frame *place)
{
	return place->frame && place->checked_at_mark == known.marks && !ractors_were_seen();
}

bool frame_names_know(VALUE frame)
{
	return is_current(place_of(frame));
}

/* The text lasts until Ruby next allocates. */
static const char *text_of(VALUE string)
{
	return string == vm_nil ? NULL : rb_string_value_ptr(&string);
}

/* A word at a time, since each frame's path is read again after every collection. */
static uint64_t hash_text(uint64_t hash, const char *text)
{
	size_t left = text ? strnlen(text, LONGEST_TEXT) : 0;

	for (uint64_t word; left >= sizeof(word); left -= sizeof(word), text += sizeof(word)) {
		memcpy(&word, text, sizeof(word));
		hash = hash_word(hash, word);
	}
	return hash_bytes(hash, text, left);
}

/* No object is smaller than five words. These three hold a method's class, body and name. */
static uint64_t fingerprint(VALUE frame)
{
	uint64_t hash = hash_word(HASH_SEED, rb_profile_frame_first_lineno(frame));

	for (size_t i = 1; i <= 3; i++)
		hash = hash_word(hash, ((const VALUE *)frame)[i]);
	hash = hash_text(hash, text_of(rb_profile_frame_label(frame)));
	return hash_text(hash, text_of(rb_profile_frame_path(frame)));
}

/* "#<Class:0x00007f3c>" becomes "#<Class>", so that one method has one name. */
static void strip_addresses(char *name)
{
	for (char *at; (at = strstr(name, ":0x"));) {
		const char *rest = at + 3 + strspn(at + 3, "0123456789abcdef");

		memmove(at, rest, strlen(rest) + 1);
	}
}

/* Ruby's own rb_profile_frame_full_label can raise, which would call methods. */
static void compose_name(VALUE frame, char *name, size_t size)
{
	VALUE owner = rb_profile_frame_classpath(frame);
	const char *method = text_of(rb_profile_frame_method_name(frame));

	if (method && owner != vm_nil)
		snprintf(name, size, "%s%s%s", text_of(owner),
			 rb_profile_frame_singleton_method_p(frame) ? "." : "#", method);
	else
		snprintf(name, size, "%s",
			 text_of(rb_profile_frame_label(frame)) ?: method ?: "(unknown)");
	strip_addresses(name);
}

/* Ruby's own methods that are written in Ruby, such as Integer#times, are runtime like its C. */
static bool send_frame(VALUE frame, uint32_t key)
{
	char name[LONGEST_TEXT];

	compose_name(frame, name, sizeof(name));

	const char *file = text_of(rb_profile_frame_path(frame));
	if (file)
		file = text_of(rb_profile_frame_absolute_path(frame)) ?: file;
	bool runtime = !file || !strncmp(file, "<internal:", strlen("<internal:"));
	return profile_send_frame(key, runtime ? FRAME_RUNTIME : FRAME_SOURCE, name, file);
}

void frame_names_class(VALUE klass, char *name, size_t size)
{
	VALUE real = klass == vm_nil ? 0 : rb_class_real(klass);

	snprintf(name, size, "%s",
		 real ? text_of(rb_mod_name(real)) ?: "(anonymous)" : "(internal)");
	strip_addresses(name);
}

bool frame_names_key(VALUE frame, uint32_t *key)
{
	struct known_frame *place = place_of(frame);

	if (!is_current(place)) {
		uint64_t found = fingerprint(frame);

		if (!place->frame || place->fingerprint != found) {
			if (!send_frame(frame, known.count))
				return false;
			*place = (struct known_frame){ frame, found, known.count++, 0 };
		}
		place->checked_at_mark = known.marks;
	}
	*key = place->key;
	return true;
}
