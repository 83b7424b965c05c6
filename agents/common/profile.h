/* Sends frames, samples and notes to the recorder. All are async-signal-safe. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "model/note.h"
#include "model/profile.h"
#include "wire/records.h"

struct profile_sample {
	struct wire_sample head;
	struct wire_call calls[WIRE_MOST_DEPTH];
};

struct profile_allocation {
	struct wire_allocation what;
	struct profile_sample sample;
};

/* What one sample stands for. */
struct sample_weight {
	int64_t ns;
	uint8_t skipped; /* As in struct wire_sample. */
};

#define NO_WEIGHT ((struct sample_weight){ 0 })

/* The head of one sample of the calling thread. */
struct wire_sample profile_sample_head(enum sample_type type, int64_t time_ns,
				       struct sample_weight weight);

/* Long strings are cut. If it returns false, the recorder does not know the key. */
bool profile_send_frame(uint32_t key, enum frame_type type, const char *name, const char *file);
void profile_send_sample(const struct profile_sample *sample, size_t depth);
/* One sample of the calling thread, now, without a stack. */
void profile_send_bare_sample(enum sample_type type, struct sample_weight weight);
void profile_send_allocation(const struct profile_allocation *allocation, size_t depth);
/* An allocation of the calling thread, now, without a stack. */
void profile_send_bare_allocation(enum sample_type type, const struct wire_allocation *what);
/* The ids of the sampled blocks that were live at that time: see struct wire_survivors. */
void profile_send_survivors(const uint32_t *ids, size_t count, int64_t time_ns,
			    bool outlived_major);
/* `code` and `text` are as in struct note. */
void profile_send_note(enum note_severity severity, const char *code, const char *text);
/* The value that one of model/counter_names.h has now. */
void profile_send_counter(const char *name, int64_t value);
void profile_send_setting(const char *setting);
