pausewatch-report(1)

# NAME

pausewatch-report - tell what garbage collection cost

# SYNOPSIS

*pausewatch report* [_OPTION_...] [_FILE_...]

# DESCRIPTION

Summarises recordings, and the GC logs of the JVM, GHC, Go and V8;
*pausewatch.pause* by default. Several processes get a total and a row each.

A _FILE_ may be a folder, a zip or a tar, or be packed with gzip, zstd, xz or
bzip2. JVM logs include OpenJ9's, those of GraalVM's native images, and JFR files
where the JDK's *jfr* is on *PATH*.

One stream may hold several processes. The prefix of kubectl, Compose, journald or
a process manager tells them apart, as do the fields of a log service's JSON or
CSV. Rotated files may come in any order, and lines newest first. A pause that is
logged twice counts once. A note says where a file is ambiguous.

# OPTIONS

*-f*, *--format* _FORMAT_
	*text*, *markdown*, *json*, *csv* with a row for each collection, or *html*:
	one page with charts, which needs no network.

*--details*
	Give every table and note. Without it, the text and Markdown are a summary: the
	headline, the findings, the table by kind, percentiles, memory, and whatever was
	recorded on request. JSON and the page always have everything.

*--app* _FOLDER_
	Charge what gems and libraries cost to the lines in _FOLDER_ that called them, as in
	*pausewatch-annotate*(1). Except for JSON, the root of a Rails application is used
	without asking; *--app /* turns that off.

*--request-log* _FILE_
	Join the application's own log of requests to the pauses. _FILE_ is CSV, and its
	first line names the columns: *name*, *start*, and *end* or *duration_ms*;
	optionally *pid* and *thread*. Times are Unix times, or dates and times as for
	*--since*. It takes the place of any requests in the recording.

*-o*, *--output* _FILE_
	Write there instead of to standard output.

*--since* _WHEN_, *--until* _WHEN_
	Only that stretch of time. _WHEN_ is an offset from the start (*90s*), a time
	of day (*14:02:11.5*), a date and time (*2026-03-01T14:02:11*) or a Unix time
	(*1772373731*, with or without *@* before it). A Unix time is in seconds, or
	with 13, 16 or 19 digits in milliseconds, microseconds or nanoseconds. Other
	times are local unless they end in *Z* or an offset.

	A pause that overlaps the stretch
	is shown whole, but only its part inside counts towards GC's share. A
	collection is counted if it began inside, and its cause then gets all of its
	pauses, even those after the stretch.

*--pid* _PID_
	Only this process. May be repeated.

# READING IT

The findings come first. Each says what is wrong, gives the figures that show it and
the most that mending it could gain, and names the next step. In JSON they are
*findings*, each with a *code*, *severity*, *title*, *evidence* and *advice*; the
project's *docs/findings.md* lists the codes.

Times are wall time unless they say CPU, which is the collecting thread's. Ruby's
own figures are CPU time of the whole process, so they are lower than wall time
on a busy machine, and higher than ours if other threads run C code meanwhile.
A JVM's CPU time is that of all its threads, in steps of 10 ms.
A note says when Ruby's pauses lasted over 1.5 times their CPU time.

*GC took*
	Pause time as a share of the recorded time. For several processes, both are
	sums, so an idle parent lowers it. The next line then gives the highest
	share among the processes that ran for at least half of the mean time.

*Stopped*
	All the time that the program could not run: the pauses, the wait for threads
	to reach a safepoint, and a JVM's safepoints that are not for GC. The report
	leads with it if it is over 1.5 times the pauses, and exceeds them by 1% of
	the time and by 10 ms. It is left out where the source cannot see all of it.

*collections, pauses*
	A collection marks and then sweeps. Incremental marking and lazy sweeping
	spread it over many pauses. One that was under way when recording began is in
	the totals, but not in the counts and means.

*sync, Not pauses*
	The syncs of GHC's nonmoving collector are pauses, but not collections.
	Concurrent phases and allocation stalls do not stop the world, and are in no
	total. Where a log has the runtime's own totals, those are shown.

*p50, p90, p99*
	Exact, by nearest rank.

*of them global, of them compacting*
	Major collections that stopped every Ractor, and those that moved objects. Ruby
	calls no hook between compacting and sweeping, so the second row's sweep includes
	the compaction.

*Ractor*
	The collections that each Ractor began, and the pauses that it ran. On Ruby 4.1
	a local pause stops only its own Ractor, so the share and the utilisation are by
	Ractor, over the time that it lived. The share includes the global pauses that
	other Ractors ran. A Ractor that met a global pause has no utilisation, since the
	wait before that pause is unknown. A summary lists the eight that paused longest.

*Objects*
	The work behind the time of marking, on Ruby; the page and the JSON (*work*) have
	it. It gives the mean number of objects that a collection marked, and the number
	of collections behind that mean. For minor collections it adds the objects that
	became old, and the remembered ones that have no write barrier; Ruby does not tell
	the size of the rest of its remembered set. The time for each object includes the
	scan of roots and of remembered objects, which can be most of a minor collection.

*Minimum mutator utilisation*
	Of all windows of that length, the smallest share of one that was left to the
	program. "40% of 100 ms" means that some 100 ms held 60 ms of pauses, which
	a request would have felt however short each was. Exact; for several
	processes, the worst. It counts all stopped time where that is known, and
	otherwise the pauses.

*Cause*
	Why collections ran, costliest first; for a major one, why it was major,
	unless something asked for it, as *GC.start* does. Beside it is the environment
	variable that governs it, for each version if they differ.

*Ruby's own figures*
	*GC.stat* and *GC.total_time* over the same time. "Earlier" collections ran
	while Ruby booted, or in the parent.

*CPU by line, GC by line*
	After *record --lines*: what the samples were spent on, and the top lines and
	methods. "Self" includes the runtime's own code that they call, and "total"
	all that they call. Rows under 1% are left out; *pausewatch-annotate*(1)
	shows every line. The methods by total leave out those that pass 90% of it on to one other.

	Shares are of the program's own threads, without a runtime's compiler and collector
	threads. The error is how many points a share may move by the chance of sampling,
	at 95%. Rows that differ by less than chance have the same rank, with "=".

*Memory*
	RSS and PSS, on Ruby also malloc's figures, and whether growth looks like a leak,
	fragmentation or warming up. Of several processes, the most worrying is shown.

*Requests*
	After *record --requests*, or with *--request-log*: the names that suffered the
	most GC in all. A request *suffers* every pause of its process, and *triggers*
	those on its own thread. These two, *objects* and *bytes* are means for one
	request. *p99 no GC* is the p99 once each request's pauses are taken out of it.
	*--details* gives every name, and the slowest requests with their pauses.

*The collector's functions*
	After *record --native*: the ten C functions in which the collector spent most
	time; the page has 40. "Self" is a function's share of the samples, and "total"
	includes what it calls. The other columns are its own milliseconds for each
	collection of that kind, estimated from the samples.

	A second table gives the steps of a collection with all that they call: each
	kind of root, the remembered set, tracing and freeing. Marking a root only
	queues its object, so what is reached from there counts as tracing. A step that
	the compiler inlined is listed only if Ruby has debug information.

*MISSED, DROPPED*
	Collections that the runtime counted and we did not see, and events that did
	not fit in the ring. Either makes the figures lower bounds. Where an unknown
	number of collections is hidden, a note says so, a count of 0 is shown as
	unknown, and there is no share or utilisation.

For Ruby, the text ends with three lines for scripts, in wall time, each rounded to
whole milliseconds:

```
Mark total:         1398 ms
Sweep total:        500 ms
Mark + sweep total: 1898 ms
```

# JSON

Times are milliseconds, unrounded. *processes* has an entry for each process,
*total* the same figures for all together, and *notes* the caveats.

```
{"format": 1, "processes": [{"pid", "runtime", "elapsed_ms",
  "collections": {"count", "minor", "major", "missed"},
  "pauses": {"count", "total_ms", "cpu_ms", "max_ms", "p50_ms", "p99_ms"},
  "stopped": {"total_ms", "max_ms", "share", "well_above_pauses",
    "safepoints": {"count", "reaching_ms", "gc", "other", "operations"}},
  "mark": {"wall_ms", "cpu_ms"}, "sweep": {"wall_ms", "cpu_ms"},
  "by_kind": {"minor": {"count", "pauses", "mark", "sweep"}, "major"},
  "work": {"minor": {"collections", "marked_objects": {"total", "mean"},
    "promoted_objects", "remembered_objects", "mark_wall_ns_per_object"}, "major"},
  "ractors": [{"id", "collections", "major", "global", "pauses", "paused_ms",
    "max_ms", "start_ms", "elapsed_ms", "held_ms", "gc_share", "utilisation"}],
  "title", "started", "gc_share", "dropped_events", "lower_bounds", "own", "heap",
  "histogram", "utilisation", "causes", "longest_pauses"}]}
```

*ractors* is *null* for a process with one Ractor, and in a total over several
processes. *held_ms* is the time behind a Ractor's *gc_share*. *by_kind.major* also has
*global* and *compacting*.

*stopped* is *null* where it is unknown, and its *safepoints* where there are none.
*gc*, *other* and each of the *operations*, which make up *other*, have *count*,
*total_ms*, *reaching_ms* and *max_ms*.

*profile* is *null* without samples. Its *cpu* and *gc* each have *rows*, and the
top 20 *lines*, *methods* and *methods_by_total*, in the form of *pausewatch-annotate*(1).

A process's *memory* has *rss_first_bytes*, *rss_last_bytes* and *rss_max_bytes*; the
first and last of *pss*, *malloc_used*, *malloc_free* and *heap* in the same way;
*live_objects_first* and *live_objects_last*; and *trend*, one of *steady*, *levelled_off*,
*warming_up*, *growing*, *fragmentation* and *leak*. In a total of several, all are *null*.

*requests* is *null* unless requests were asked for. Each has *name*, *count*, *total_ms*,
*p50_ms*, *p99_ms*, *p99_without_gc_ms* and *gc_share*, and the sums *gc_suffered_ms*,
*gc_triggered_ms*, *objects* and *bytes*. *request_totals* has the same for all names, with
*lost*, *slowest_percent* (*count*, *met_major*), and the pauses *inside* and *between*
requests (*paused_ms*, *majors*, *major_ms*). *slowest_requests* has the ten slowest,
each with its five *longest_pauses*.

*collector_functions* is *null* without *--native*. It has every function, the most
*self* first. *self* and *total* are sums over the recording. *per_collection* has
the same two for each collection, under *minor_mark*, *minor_sweep*, *major_mark* and
*major_sweep*. Each of *callers* has a *name*, and the *total* that came through it.

# EXAMPLE

What GC did during a slow request:

```
pausewatch report --pid 4211 --since 14:02:10.8 --until 14:02:11.6
```

# SEE ALSO

*pausewatch*(1), *pausewatch-record*(1), *pausewatch-annotate*(1)
