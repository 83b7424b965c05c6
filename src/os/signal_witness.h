/*
 * A signal sent to our process group has reached the program already; one sent to us alone has
 * not, and nothing in the signal tells the two apart. The witness is an idle process in the same
 * group: if it got the signal too, passing it on would deliver it twice.
 */
#pragma once

#include <stdbool.h>

/* Call it with signals blocked. Returns a descriptor, or -1. Closing that ends the witness. */
int signal_witness_start(void);

bool signal_witness_saw(int witness, int signal_number);
