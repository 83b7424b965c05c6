/* The samples of the pauses that are going on, one for each heap. All are hook-safe. */
#pragma once

#include "ruby/sampling/pending_samples.h"

struct open_pause {
	struct pending_sample *sample; /* NULL if none was free. */
	int64_t start_ns;
};

/* That of the current heap, which is new and zeroed if it had none. NULL if too many are open. */
struct open_pause *open_pause_begin(void);
/* Returns false if the current heap has none. */
bool open_pause_end(struct open_pause *ret);
void open_pauses_forget(void);
