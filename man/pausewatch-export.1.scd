pausewatch-export(1)

# NAME

pausewatch-export - convert recordings and logs for other viewers

# SYNOPSIS

*pausewatch export* *--format* trace|pprof|folded [_OPTION_...] [_FILE_...]

# DESCRIPTION

Reads recordings or logs (default: _pausewatch.pause_). Their notes, such as
dropped events, go to standard error.

# OPTIONS

*-f*, *--format* trace|pprof|folded
	Required. pprof and folded need a recording made with *record --lines* or
	*--allocations*.

*--by* cpu|gc
	What folded stacks count: CPU samples (the default), or nanoseconds of the
	pauses that each stack caused.

*--by* objects|bytes|retained
	Estimates from *record --allocations*, as in *pausewatch-annotate*(1). *objects* is
	the default for a recording without CPU samples.

*--by* native
	Nanoseconds in the collector's C functions. It is the default for a recording
	made with *--native* alone.

*-o*, *--output* _FILE_
	Write there instead of to standard output.

*--since* _WHEN_, *--until* _WHEN_, *--pid* _PID_
	As in *pausewatch-report*(1).

# FORMATS

## trace

Trace Event JSON, for Perfetto and Firefox Profiler. Each process has tracks for
its pauses and requests (by thread, where that is known), collections, concurrent phases,
allocation stalls and safepoints, and heap counters. What overlaps gets a further track.

Mark and sweep are drawn inside a pause where their order is certain. A
collection's first pause may also end the previous one's sweep; if it has both
phases, only their lengths are given, as *mark_ms* and *sweep_ms*.

Times count from the start of each recording or log: separate files are not
aligned by the clock. Ids from 4194304 up are made up, for what has no id or
shares one, as after an exec. A process's name has its real pid.

## pprof

Gzipped, with files and lines; never written to a terminal. The sample types are
*samples*, *cpu* (the default), *gc*, *objects*, *bytes* and *retained*. One that
was not measured is left out.
Processes are merged.

pprof gives a C method its own row, where *pausewatch-annotate*(1) charges the
line that called it. The totals are the same.

## folded

A line for each stack, for flame graphs and speedscope. A frame reads
"_method_ (_file_:_line_)". In names, semicolons become commas and control
characters are replaced.

# EXAMPLES

```
pausewatch export gc.log --format trace -o trace.json

pausewatch record --lines -- ruby examples/orders.rb
pausewatch export --format pprof -o profile.pb.gz
go tool pprof -top -lines -sample_index=gc profile.pb.gz
```

# EXIT STATUS

0 on success; 1 if the input is unreadable or has nothing for the format; 2 for
wrong usage.

# SEE ALSO

*pausewatch*(1), *pausewatch-report*(1), *pausewatch-annotate*(1)
