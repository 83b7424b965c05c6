/* What a Ruby's hooks do not show, and the reasons for it that the agent saw. */
#pragma once

#include "capture/ruby/heaps.h"

/* A set of enum capabilities. `account_flags` holds every wire_account_flag that was posted. */
int64_t ruby_capabilities(int api_version, uint64_t account_flags, const struct ruby_heaps *heaps);

/* At the end of a process. `collections_seen` are those whose start the hooks told. */
void ruby_explain_blind_spots(struct sink sink, const struct process *process, int api_version,
			      const struct wire_account *account, int64_t collections_seen);
