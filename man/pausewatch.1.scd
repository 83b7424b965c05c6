pausewatch(1)

# NAME

pausewatch - tell what garbage collection costs

# SYNOPSIS

*pausewatch* _COMMAND_ [_OPTION_...]

# COMMANDS

*record*
	Run a program and record every garbage collection.

*report*
	Tell what garbage collection cost.

*annotate*
	Show the CPU or GC time of each source line.

*heap*
	Show what holds the memory, or what grew.

*tune*
	Find GC settings that are proved to help.

*bench*
	Measure whether a change helped.

*compare*
	Compare saved results, recordings or logs.

*export*
	Convert for Perfetto, pprof or a flame graph.

*ghc-stats*
	Condense GHC's statistics to one line.

# CONVENTIONS

Results go to standard output and messages to standard error. A file named *-*
is standard input. Any input may be packed with gzip, zstd, xz, bzip2, zip or tar, and text may
have a byte order mark or be in UTF-16. What was not measured is shown as
unknown, *null* or an empty cell, and never as 0.

A _TIME_ is written as *500ms*, *30s*, *2m* or *1h30m*; a bare number is
seconds. A _SIZE_ is written as *500K*, *200M* or *1G*, in powers of 1024.

# EXIT STATUS

0 for success, 1 for a failure and 2 for wrong usage. *record* exits with the
status of its program.

# ENVIRONMENT

*NO_COLOR*
	Turns colour off. Colour is used on a terminal only.

*PAUSEWATCH_DEBUG_DIR*
	A further folder of debug files for *--native*, laid out like _/usr/lib/debug_.

*TMPDIR*
	Where scratch files go: a copy of standard input or of a compressed
	recording, and 8 bytes a pause for exact percentiles. With requests, 32 more
	bytes a pause and 80 a request.

*TZ*
	The zone in which times of day are shown and read.

# EXAMPLE

```
pausewatch record -- ruby app.rb
pausewatch report --format markdown
```

# SEE ALSO

*pausewatch-record*(1), *pausewatch-report*(1), *pausewatch-annotate*(1),
*pausewatch-heap*(1), *pausewatch-tune*(1), *pausewatch-bench*(1),
*pausewatch-export*(1),
*pausewatch-compare*(1), *pausewatch-ghc-stats*(1)
