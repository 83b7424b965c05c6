/*
 * Ruby's C interface names no Ractor, so from 4.0 we read the first fields of three of its structs.
 * Their layout is checked once, by reads that cannot fault.
 */
#pragma once

#include "ruby/ruby_api.h"

struct ruby_ractor {
	VALUE self;
	uint32_t id; /* As Ractor#inspect shows it. */
};

/* At a safe point. Returns false if this Ruby's structs are not as expected. */
bool ractor_structs_init(void);

/* Hook-safe, on a Ruby thread. NULL unless ractor_structs_init succeeded. */
const struct ruby_ractor *ractor_current(void);

/*
 * Only while the other Ractors are stopped. Visits every living one. Returns false if their list
 * is not as expected; those that it visited were sound.
 */
bool ractor_for_each(void (*visit)(const struct ruby_ractor *ractor));
