pausewatch-ghc-stats(1)

# NAME

pausewatch-ghc-stats - sum up GHC's statistics in one line

# SYNOPSIS

*pausewatch ghc-stats* [*--stdout*] _FILE_

# DESCRIPTION

Replaces GHC's old *ghc-stats* script. Reads what *+RTS -S*, *-s* or *-t* wrote,
and prints a *<<ghc: ... :ghc>>* line for each run on standard error. A _FILE_
of *-* is standard input. Numbers lose their commas; times keep their digits.

Residency comes from the rows of the oldest generation. Without rows, the maximum
and the samples are the summary's, and the average is 0 unless the file states it.

GCs counts all generations, as *+RTS -t* does. Where the file says "collections
in generation 0", it counts that generation alone, as the script did.

A missing field stays empty, after "Warning: _X_ not found in stats file". _X_ is
BytesAlloc, GCs, InitTime, InitElapsed, MutTime, MutElapsed, GcTime or GcElapsed.
A negative time counts as missing, but INIT's elapsed time only loses its sign.

# OPTIONS

*--stdout*
	Print the line on standard output. Warnings stay on standard error.

# EXIT STATUS

0, even after warnings; 1 if the file is unreadable or empty; 2 for wrong usage.

# SEE ALSO

*pausewatch*(1), *pausewatch-report*(1)
