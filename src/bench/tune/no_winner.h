/* Why a search found nothing to prove. */
#pragma once

#include "compare/tuning.h"

/* Returns a static sentence. A candidate counts as better if its gain is over `least_gain`. */
const char *why_no_winner(const struct tuning *tuning, double least_gain, bool out_of_time);
