pausewatch-heap(1)

# NAME

pausewatch-heap - show what holds the memory, or what grew

# SYNOPSIS

*pausewatch heap* *-p* _PID_ [*--after* _TIME_] [*-o* _FILE_] [_OPTION_...]

*pausewatch heap* [_OPTION_...] _FILE_ [_LATER_FILE_]

# DESCRIPTION

With *-p*, takes a snapshot of the heap of a running CRuby, from 3.1. The program
needs no preparation. It stops for as long as a fork takes, and the forked copy
does the rest. This needs the same rights as *pausewatch record -p*, and works
while that has the process.

A _FILE_ is a saved snapshot, the output of *ObjectSpace.dump_all*, or the .hp file
or eventlog of a program that GHC built. It may be compressed, and *-* is standard
input. Two snapshots or two dumps show what grew. So does one GHC profile: from its
first sample to its largest, by band.

A _holder_ is an object that the program reaches by a path, such as *Shop::CACHE*.
It _retains_ the objects that would be freed with it. No object is in two rows.

*retained*, *share*, *objects*
	What the holder retains. Bytes are those of *ObjectSpace.memsize_of*.

*growth*
	The change in retained bytes. With it, *objects* is a change too.

*marking*
	Its share of the objects and references that a major collection must mark.

*mostly*
	The classes that account for most of the bytes, or of the growth.

A path can end in one of these:

*(the rest)*
	The holder also retains objects of other rows, which are not counted again.

*(shared)*
	These objects are reached through the path, but something else holds them too.

# OPTIONS

*-p*, *--pid* _PID_
	The process. For a server with workers, name a worker.

*--after* _TIME_
	Take a second snapshot so long after the first, and show what grew. If the
	second fails, the first is still shown and saved.

*-o*, *--output* _FILE_
	Save the snapshot, or both, in a file that only you can read. It has names
	of classes, constants and variables, but no string contents or hash keys.

*-f*, *--format* text|markdown|json|html
	The report goes to standard output. The default is text.

*--details*
	In text and Markdown, list all holders with 0.5% of the heap or of the change,
	and the largest classes of each.

*--timeout* _TIME_
	How long to wait for Ruby to reach a safe point, and then for the walk of the
	heap. The default is 60s for each.

*--max-memory* _SIZE_
	End the copy once it has this much memory of its own. The default is half of
	what the machine and the program's cgroups have left.

# JSON

*format* is 1. *objects*, *bytes*, *references*, *growth_objects* and *growth_bytes*
are given for the whole heap, for each of *holders*, and for each of a holder's
*classes*. A holder also has *path*, *class*, *shared* and *partial*, which is
"(the rest)". *holders* is sorted by *growth_bytes* if there is any, and otherwise
by *bytes*. Each of *snapshots* has its *pid*, *time* and *stopped_ms*. *notes* says
what was left out.

For a GHC profile, *path* is a band, *bytes* is from the largest of the *samples*,
and *last_bytes* is from the last. What was not measured is null.

# EXAMPLE

A worker of a Rails application keeps growing. Compare two moments under load:

```
$ pausewatch heap -p 8433 --after 10s -o worker.heap
Heap of process 8433 (ruby 3.1.2p20) at 2026-12-27 11:19:44 UTC

142.9 MiB in 469,704 live objects: +31.6 MiB and +945 objects in 9.901 s. Forking stopped it for
12.52 ms and 25.97 ms.

    growth   retained  objects  marking  mostly      holder
 +31.5 MiB   42.9 MiB      +66    0.01%  String      AUDIT
+250.0 KiB  331.6 KiB   +1,422    0.44%  (internal)  WikiController (shared)
-200.5 KiB   70.8 KiB     -969    0.14%  (internal)  AccountController (shared)
...
```

Nearly all the growth is strings that the constant *AUDIT* holds, so search the
source for that name. To look again later, or as a page:

```
$ pausewatch heap --details worker.heap
$ pausewatch heap --format html worker.heap > heap.html
```

# EXIT STATUS

0; 1 if a snapshot cannot be taken or a file cannot be read; 2 for wrong usage.

# SEE ALSO

*pausewatch*(1), *pausewatch-record*(1), and heap.md in the documentation, which has
the limits and the file format
