pausewatch-annotate(1)

# NAME

pausewatch-annotate - show the CPU time, GC time or allocations of each source line

# SYNOPSIS

*pausewatch annotate* [_OPTION_...] [_FILE_ [_SOURCE_...]]

# DESCRIPTION

Reads a recording made with *record --lines* or *--allocations* (default: *pausewatch.pause*) and
prints its source files, hottest first. Beside each line are its samples and
their percentage of all samples, in the columns of *opannotate*(1). Processes
and threads are added together. On a terminal, lines from 0.5% are yellow and
lines from 5% are red.

A _SOURCE_ limits the output to that file. It is a path, or the end of one:
*models/user.rb*. A folder, such as *app/*, stands for all the files under it.

# OPTIONS

*--by* *cpu*|*gc*
	With *gc*, the milliseconds of the pauses that each line caused. A collection is
	shared out among the lines whose objects or bytes filled the heap before it; an
	explicit one goes to the line that asked for it. On the JVM this needs
	*record --allocations*.

*--by* *objects*|*bytes*|*retained*
	Estimates from *record --allocations*: the objects or bytes that each line
	allocated, or those of its bytes that were still live after the last major
	collection. On CRuby, bytes are those of malloc. *objects* is the default for a
	recording without CPU samples. _docs/allocations.md_ has the method and its limits.

*--by* *native*
	The C source of Ruby's collector, with the milliseconds spent in each line. It
	needs *record --native* and a Ruby with debug information, and is the default
	for such a recording if it has no CPU samples.

*--top* _N_
	Only the _N_ hottest lines, with two lines around each. This is the form to use
	on a large program. Lines with equal counts are all shown, or none of them.

*--request* _NAME_
	Only the samples that were taken in requests of this name, on their threads. It
	needs a recording made with *record --requests*; *pausewatch-report*(1) lists the
	names. It does not go with *--by retained*.

*--app* _FOLDER_
	Charge what gems, libraries and frameworks cost to the innermost line in _FOLDER_
	that called them. Files under *gems*, *vendor* or *node_modules* there are not the
	application's. For a JVM, give the root of the source tree, or a package's
	folder such as *com/example*. Samples that no such line called are in the row
	"outside the application".

*--total*
	Include what each line calls. A stack counts once for a line, even under
	recursion.

*-C*, *--context* _N_
	Only the lines that have a count, and _N_ lines around each.

*--threshold* _PERCENT_
	Leave out files with a smaller share. With *--context*, in a file without
	source, and in JSON, leave out such lines too.

*--source-dir* _DIR_
	Look there for source that the recording lacks. May be repeated.

*-f*, *--format* *text*|*json*
	The default is *text*.

*-o*, *--output* _FILE_
	Write there instead of to standard output.

*--since* _WHEN_, *--until* _WHEN_, *--pid* _PID_
	As in *pausewatch-report*(1).

# READING IT

A line's own samples include the C functions, or the Java methods under JRuby,
that it calls. Samples that belong to no line are listed first, in rows that add
up to all samples: code with no source line, garbage collection, JIT
compilation, native code, failed stack walks, and Ruby that JRuby interprets.

# WHERE THE SOURCE COMES FROM

The recording holds each sampled file of up to 4 MiB, to 64 MiB in all, as it
was when first sampled. It was read with the rights of the recorded process.
Files are told apart by the name that the runtime gives, so two processes with
different files of one relative name get the first one's text.

Where the recording has no text, it comes from the _SOURCE_, or from the file in
a *--source-dir* whose path there is the longest ending of the recorded name.
The output names that file. No other file is read, whatever a recording says,
and neither *..* nor a link leads out of the directory. Failing that, as for
*eval*, the counts are listed by line number.

# JSON

```
{"format": 1, "by", "samples", "gc_ms", "objects", "bytes", "retained",
  "rows": {"lines", "no_line", "gc", "jit", "native", "failed", "interpreted"},
  "lines": [{"file", "line", "method", "self", "total",
             "leaves": [{"method", "self"}]}],
  "notes"}
```

*rows*, *self* and *total* are in the unit of *--by*: samples, milliseconds, objects
or bytes. The totals at the top are null if they were not recorded. *leaves*
tells which of the runtime's methods a line's own time was spent in; with *--app*,
which methods of libraries it called. Then *app* is the folder, and *rows* has
*outside_app*. A line's *self_share_error* and *total_share_error* are half the width
of the 95% interval of its share of all samples, from 0 to 1.

# EXAMPLE

The lines whose garbage costs most:

```
pausewatch record --lines -- ruby app.rb
pausewatch annotate --by gc --context 2 --threshold 1
```

The lines that keep memory in a running server:

```
pausewatch record --allocations --duration 5m -p PID
pausewatch annotate --by retained --top 5
```

# SEE ALSO

*pausewatch*(1), *pausewatch-record*(1), *pausewatch-report*(1)
