/* Why a search found nothing to prove. */
#pragma once

#include "compare/tuning.h"

/* Returns a static sentence. A candidate counts as better if its gain is over `least_gain`. */
const char *why_no_winner(const struct tuning *tuning, double least_gain);

/* The sentence for a budget that was too short for any candidate. The caller frees it. */
char *why_no_trial(int64_t process_ns);
