pausewatch-record(1)

# NAME

pausewatch-record - record every garbage collection of a program

# SYNOPSIS

*pausewatch record* [_OPTION_...] *--* _COMMAND_...++
*pausewatch record* [_OPTION_...] *-p* _PID_...

# DESCRIPTION

Runs _COMMAND_, records each garbage collection of every CRuby (3.1 or later) and
JVM (9 or later) that it starts, or of the GHC program that it is, and prints the summary of *pausewatch-report*(1) on standard
error. It follows fork, exec and daemonising; each program in each process has
its own entry, from the moment the agent starts in it.

The command keeps its standard streams, terminal and process group. A signal
sent to pausewatch is passed on to it. Ctrl-C ends the command, and the summary
follows. Like *time*(1), pausewatch ends with the command; it names the recorded
processes that run on, and takes its hooks out of them.

If the program is killed, everything it had collected is in the recording. If
pausewatch is killed, the recording lacks less than its last second, and the
program runs on without the hooks.

With *-p* it attaches to running processes instead. It prints a line that starts
with *Ready!* once no collection can be missed, and records until Ctrl-C,
*--duration* or their end. If one of them calls exec, as puma does on a hot restart,
pausewatch attaches to the new program as soon as its runtime has started. It misses the
collections of that first moment. If no runtime has started after 3 seconds, it says so and
leaves the process alone.

Up to four recorders can be attached to a process at once, beside one that launched it, and each
has its own options. So you can profile with *--lines* while another recorder feeds your metrics.
Two of them at a time can sample CPU time, and on a JVM one at a time can sample allocations; a
further one says so in its report, and records the rest.

# OPTIONS

*-o*, *--output* _FILE_
	The recording; *pausewatch.pause* by default. Only its owner can read it.
	The previous one is kept as _FILE_*.old*.

*--duration* _TIME_
	Stop recording after this long, and print the summary. The program runs on,
	and pausewatch waits for it.

*--max-size* _SIZE_
	Stop recording, with a message, before the file passes this size. The default
	is 1G, which holds about 25 million pauses. With *--metrics* or *--listen*, the
	metrics go on after that.

*--keep* _TIME_
	Make the recording a rolling window, so that it can stay on for weeks. It holds at least
	the last _TIME_, and up to about a quarter more, with all the stacks and sources that this
	needs. Older events are dropped, and so are processes that ended before the window. It
	can be read at any time. At *--max-size*, which must be 4M or more, the window gets
	shorter and recording goes on.

*--lines*
	Also sample CPU time, and on CRuby charge each collection to source lines; see
	*pausewatch-annotate*(1).

*--rate* _HZ_
	Samples for each second of a thread's CPU time, jittered; at most 10000. The
	default of 49 is cheap enough to leave on. For a run of a few seconds, a rate of
	250 to 1000 gives smaller errors. Implies *--lines*.

*--allocations*
	Also sample allocations, to estimate the objects and bytes of each source line,
	the bytes that stay live, and the GC time that it causes; see ALLOCATIONS. It
	works on CRuby and the JVM, with or without *--lines*.

*--native*
	Also sample the C functions of CRuby's collector during its pauses; see
	*THE COLLECTOR'S FUNCTIONS*. It works alone or with *--lines*.

*--requests*
	Also record CRuby's web requests and jobs, to tell which of them pay for GC: Rails
	by controller and action, other Rack applications under puma and unicorn, Active
	Job and Sidekiq. Names hold no paths or parameters. It makes a JIT discard its code
	at an attach, and when one of those frameworks loads.

*--request-method* _CLASS_#_METHOD_
	Make each call of this method a request; _CLASS_._METHOD_ names a class method. It
	must be written in Ruby, and exist at the attach or at the end of its class's body.
	May be given 8 times. Implies *--requests*.

*--no-source*
	Do not keep the text of the sampled files in the recording. Otherwise each is kept,
	up to 4 MiB a file and 64 MiB in all.

*--source-dir* _FOLDER_
	Where to find sources that the program names by a relative path, as Java does.
	May be repeated.

*--live*
	Print a line a second: collections, GC's share, the longest pause and the heap.
	A pause counts in the second in which it ends.

*--metrics* _FILE_
	Replace _FILE_ every 2 seconds with a histogram of pauses and counters of
	collections, for the textfile collector of Prometheus's node_exporter, which
	reads only names that end in *.prom*. If _FILE_ cannot be written, pausewatch
	says so once and keeps trying, and the program runs as usual.

*--listen* [_ADDRESS_:]_PORT_
	Serve the same metrics at */metrics* over HTTP, for Prometheus, until recording
	ends. _ADDRESS_ is 127.0.0.1 by default; it is an IPv4 address, or an IPv6 address in
	brackets. Port 0 picks a free port. The URL is printed on standard error. There is no
	password and no TLS. If the port is busy, the command is not started. See
	_docs/metrics.md_.

*--no-recording*
	Write no recording, so that memory and disk use stay the same for weeks. The
	summary is then short, and its percentiles are a histogram's.

*-p*, *--pid* _PID_
	Attach to this process. May be repeated.

*--children*
	With *-p*: also its descendants that are running now, and whatever they fork
	later. _PID_ itself may be a shell. A later child that calls exec without
	having run any Ruby code, as with *system* and *spawn*, is not followed.

*--via* *agent*|*probes*
	With *-p*: how to attach. By default the agent, and the probes if ptrace is
	refused.

*--wait-all*
	Also wait for recorded processes that outlive the command. A descendant that
	is not a Ruby gets 3 seconds to start one. Orphans become children of
	pausewatch instead of init. Ctrl-C ends the wait.

# RUBY

The agent is loaded through *RUBYOPT*, ahead of your own options. A command that
clears its environment, or passes *--disable=rubyopt*, hides Ruby from it; so
does a new network namespace. Other engines and older Rubies are left alone, and
named in the summary.

*RUBYOPT* must name a file that every user can read, that no other user can
replace, and whose path has no space. Where the installed one is not like that,
a copy is kept in _/var/tmp/pausewatch-UID_. Leave it there while a program that
was started under pausewatch may still start another Ruby. For the same reason,
unset *RUBYOPT* for a child that gets a file system of its own.

Before Ruby 3.3, any GC hook sends every allocation down a slower path.

A Ruby newer than 4.0 is recorded like any other, and the summary says whether
the hooks agreed with *GC.stat*.

## Ractors

From Ruby 4.0 the report has a row for each Ractor, under the number that
*Ractor#inspect* shows.

On Ruby 4.1 each Ractor has its own heap. A _local_ collection stops only that
Ractor, and a _global_ one stops them all. Both kinds are recorded in every Ractor,
after an attach too. To hook a Ractor's heap, the agent has Ruby stop the other
Ractors once, as that Ractor starts.

Part of GC's cost cannot be seen. The summary says which part, and leaves out the
figures that would be wrong.

- The hooks run only after the other Ractors have stopped. So a pause leaves out
  the wait for the slowest one, and the stopped time is unknown. On Ruby 4.1 that
  holds for global collections only, and *--via probes* includes the wait.
- Ruby 4.1 does not say why a global collection ran. *GC.start* and *GC.compact* are
  told apart from the other causes: too many shareable objects, the heaps of ended
  Ractors that nobody joined, and C code that calls *rb_gc*.
- Ruby 3 runs most collections without calling the hooks. They are counted and
  reported as missed.
- Ruby 3.1.0 to 3.1.3 and 3.2.0 to 3.2.2 can crash with hooks and Ractors, so there
  the hooks come out at the first *Ractor.new*.
- The agent finds Ractors through Ruby's own structs, and checks their layout
  first. If a later build changes it, the counts and times are lower bounds.

## Modular collectors

A Ruby that runs MMTk through *RUBY_GC_LIBRARY* is not recorded: that collector
does not tell when a pause begins and ends, or what kind it is. The program runs as
usual, and pausewatch says why it has no figures. *bench --no-gc* still compares its
time and memory.

# ALLOCATIONS

*--allocations* uses no signal or timer, and keeps no object alive.

On CRuby it samples one object in every 1,000, and one block in every 256 kB that
Ruby or a library takes from *malloc*(3); fewer where stacks are deep.
Bytes are those of malloc,
without the slots of Ruby's own heap. For that the agent redirects the calls of
malloc and free in each loaded library, and puts them back when it detaches. A
preloaded allocator, such as jemalloc, still serves them.

On the JVM, from JDK 11, it takes the JVM's own samples: one in every 512 kB, or
fewer where that would be more than 250 a second. Only one agent at a time can
have them. No code is compiled again.

Retained bytes are those that were allocated during the recording and were still
live after its last major collection. Without a major collection there are none.

_docs/allocations.md_ has the method and its limits.

# SAMPLING

Each thread is interrupted by a signal after so much of its own CPU time, so a
blocked thread is never signalled. Perf events give the signal, with one descriptor
a thread, and leave time in the kernel out. Where they are refused, or under
seccomp, timers do, at most once a kernel tick.

## The signal

The signal is *SIGURG*, or *SIGWINCH* if the program handles *SIGURG* itself. No
handler of the program's is replaced, and *SIGPROF* is never used. If the program
takes the signal over later, its handler may get one stray signal for each thread.
Sampling then moves to the other signal, and a note says that some time is missing.
If the program handles both, CPU time is not sampled.

A process that has loaded a library written in Go is not sampled either, because
Go's stacks are too small for a signal handler. pausewatch recognises it by its
*SIGURG* handler, which runs on a signal stack. If the library is loaded later,
sampling stops then. In each case a note gives the reason, and collections are
still recorded.

## Lines in CRuby

In CRuby's interpreter the line is exact. Under YJIT and ZJIT it is known only at a
call or the end of a loop, so time in straight code goes to the next of those, or to
the method's *end*; the compiler's own time goes to the line that it compiles. A
sample also sends a compiled method back to the interpreter until it returns. That
slows a method with long loops, and gives its later lines too much if it still runs
at the next sample; a lower *--rate* lessens both. On Ruby 3.3 any signal, ours too,
that comes while YJIT first compiles a loop can leave slower code there; attaching
after the warm-up avoids that.

Time in C is the calling line's. C code that has let go of the VM lock gets its line
if no other thread runs meanwhile, and is native code otherwise. Stacks are cut at
512 frames. Naming a method for the first time allocates a few strings.

# THE COLLECTOR'S FUNCTIONS

With *--native*, each thread is signalled 1009 times a second of its CPU time, as
described under *SAMPLING*. During a pause, the agent copies three registers and at
most 8 kB of the stack. pausewatch finds the calls in that copy and names them, up to
the function that began the pause. The copy is not kept in the recording.

*pausewatch-report*(1) lists the functions. *pausewatch-annotate*(1) shows their
source, and the flame graph and the exports have their stacks, under *[minor mark]*,
*[minor sweep]*, *[major mark]* and *[major sweep]*. The marking and freeing functions of
C extensions are included, and so are the agent's own hooks.

The signals make the program several percent slower, in a pause or not. Compare its times
only with others that were taken with *--native*.

## Symbols

What is shown depends on how Ruby was built:

[[ *the binary has*
:[ *you get*
|  debug information (*-g*)
:  functions, inlined ones too, and source lines
|  a symbol table
:  functions; an inlined one counts as its caller
|  neither (stripped)
:  exported functions; the rest in one row, with a note

Ruby's default build has debug information. Debian's and Ubuntu's packages are stripped:
install the one whose name ends in *-dbgsym*, such as *libruby3.1-dbgsym*, from the
distribution's archive of debug symbols.

A separate debug file is found by its build id, as _.build-id/xx/rest.debug_ under
*$PAUSEWATCH_DEBUG_DIR*, under _/usr/lib/debug_, or under that folder in the
program's container. Nothing is fetched from the network. Functions are named while
recording, so record again after installing symbols.

# JVM AND JRUBY

A JVM gets one more log of collections and safepoints, _/tmp/pausewatch-\*.log_; its
own logging stays as it is. Only HotSpot is recorded: an OpenJ9 or a JDK 8 runs
unchanged, with a note. The option is an argument where the command is *java*, *jruby* or a tool of the
JDK such as *javac*, also behind *env*, *nice*, *taskset*, *timeout* and the like.
A script whose first line names JRuby gets it in *JRUBY_OPTS*. With *-p*, the log is
turned on over the JVM's attach socket, which takes its user or root, and no ptrace.

With *--lines*, *java* and the JDK's tools load the agent as they start. A JVM that
may archive its classes would refuse that, so there, in JRuby and behind a script
the agent is loaded over the attach socket a moment later. The start of such a JVM
is not sampled, and it prints no warning when the program loads an agent of its own.

The log rotates within 32 MB, or less if _/tmp_ or *ulimit -f* has less room. If
pausewatch falls further behind than that, the lost collections are counted as
missed. The log is turned off and deleted at the end.

## JVMs behind a script

Behind any other command but CRuby, the option is in *JDK_JAVA_OPTIONS*. That has
these limits; to avoid them, start the program yourself and attach with *-p*.

- The JVM prints "NOTE: Picked up JDK_JAVA_OPTIONS" on its standard error.
- Only *java* reads that variable, so *javac* and *jar* are not recorded.
- If the script passes *-Xlog:disable*, the JVM's figures are unknown.
- A JVM that inherits the variable does not start if it cannot write to _/tmp_.
  An OpenJ9 may not start either; if it is the default Java, nothing is added.

## When the log stays on

If pausewatch is killed, the log stays on; *jcmd* _PID_ *VM.log list* shows it. A JVM
that the command starts after pausewatch has ended leaves such a file too.

The log also stays on in a JVM that cannot be attached to. A JVM is asked to open its
attach socket by *SIGQUIT*, which would otherwise print a thread dump. So pausewatch
sends that only if the JVM's counters in _/tmp/hsperfdata\_\*_ show that it allows
attaching, or if its options turn those counters off and do not forbid it.

# GHC

A command that is itself a GHC program, with or without *-rtsopts*, gets the runtime
option *-S*. The statistics then come on its standard error, so that goes through a
small relay process, which takes them out and passes on the rest untouched. The relay
outlives pausewatch if need be. If pausewatch is stopped, the relay keeps 8 MB of rows
for it, and counts the rest as dropped.

If you give *-s*, *-S* or *-t* yourself, nothing is added and nothing taken out.
Behind a script no GHC program is recorded: use *+RTS -Sgc.log* and *pausewatch
report*. *--lines* does not work on GHC.

## What the program can notice

- Its standard error is a pipe and not a terminal, and what it writes there can
  appear a moment after later output on standard output.
- If the reader of its standard error goes away, its writes there fail only after
  1 MB more. From then on it ends by *SIGPIPE*, whatever status it would have had.
- A program that is stripped, has a *main* in C or was linked with *-rtsopts=ignore*
  gets *-S* in *GHCRTS*. A GHC program that it starts inherits that, and prints rows
  too. In a stripped program, *-S* also replaces a *-s* from *-with-rtsopts*.

# ATTACHING TO RUBY

*By agent*, any CRuby from 3.1 on x86-64 with glibc gives the same figures as a
launch. It takes the right to ptrace the process: root, *CAP_SYS_PTRACE*, or the
same user where Yama allows that. The process may be in other namespaces, and
needs none of our files, but does need _/proc_. Its seccomp filter, if it has one,
must allow *memfd_create* and Unix sockets, as Docker's does.

Each Ruby thread is held for a moment, one at a time, and Ruby loads the agent at
its next safe point. A process that is asleep is not woken: it loads the agent
before it runs any more Ruby code, and if we are gone by then, the agent does
nothing. With *--requests*, its main thread loads the agent at once and sleeps on.
No read or sleep fails or ends early, though an *epoll_wait* starts its
timeout again. A signal that comes while one thread is held goes to another, which
Ruby 3.1's *IO#sysread* does not tolerate. Killing pausewatch is safe at any moment.

When recording ends, the hooks come out at the next collection. The agent's code
stays mapped and serves later attaches. One recorder at a time can have a process.
Before Ruby 3.3, adding a hook also makes YJIT compile again.

*By probes*, nothing is loaded and nothing is stopped. It takes root or
*CAP_SYS_ADMIN*, and a Ruby that was built with *--enable-dtrace*, as Debian's is.
*CAP_BPF* with *CAP_PERFMON* is not enough on current kernels. Probes carry no kind, cause, CPU time or heap size, and do not follow a
fork. Up to Ruby 4.0 they do not fire for incremental marking. Before Ruby 3.3, the first sweep step runs
between the mark probes and so counts in both totals; the summary says how much.

Ruby 4.1 has probes around each whole pause. A global pause then includes the wait
for the other Ractors, and compaction is in neither phase. Probes do not say which
Ractor collects.

# EXIT STATUS

That of the command; if a signal ended it, the same signal ends pausewatch. 127
if the command was not found and 126 if it could not be run. 1 if the command had
no failure of its own, but the recording could not be written, or the last attempt
to write the *--metrics* file failed. With *-p*: 0, or 1 if an attach, the recording
or that last attempt failed.

# EXAMPLE

Record a server and its workers for a minute, from its start or as it runs:

```
pausewatch record --duration 1m -o puma.pause -- bundle exec puma -w 4
pausewatch record --duration 1m --live --children -p "$(cat tmp/pids/server.pid)"
```

# SEE ALSO

*pausewatch*(1), *pausewatch-report*(1)
