pausewatch-record(1)

# NAME

pausewatch-record - record every garbage collection of a program

# SYNOPSIS

*pausewatch record* [_OPTION_...] *--* _COMMAND_...

# DESCRIPTION

Runs _COMMAND_, records each garbage collection of every CRuby (3.1 or later)
that it starts, and prints the summary of *pausewatch-report*(1) on standard
error. It follows fork, exec and daemonising; each program in each process has
its own entry, from the moment the agent starts in it.

The command keeps its standard streams, terminal and process group. A signal
sent to pausewatch is passed on to it. Ctrl-C ends the command, and the summary
follows. Like *time*(1), pausewatch ends with the command; it names the recorded
processes that run on, and takes its hooks out of them.

If the program is killed, everything it had collected is in the recording. If
pausewatch is killed, the recording lacks less than its last second, and the
program runs on without the hooks.

# OPTIONS

*-o*, *--output* _FILE_
	The recording; *pausewatch.pause* by default. Only its owner can read it.
	The previous one is kept as _FILE_*.old*.

*--duration* _TIME_
	Stop recording after this long, and print the summary. The program runs on,
	and pausewatch waits for it.

*--max-size* _SIZE_
	Stop recording, with a message, before the file passes this size. The default
	is 1G, which holds about 25 million pauses.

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

Once a program uses Ractors, Ruby 3 runs collections without calling the hooks.
They are counted and reported as missed. Ruby 3.1.0 to 3.1.3 and 3.2.0 to 3.2.2
can crash with hooks and Ractors, so there the hooks come out at the first
*Ractor.new*.

A Ruby newer than 4.0 is recorded like any other, and the summary says whether
the hooks agreed with *GC.stat*.

# EXIT STATUS

That of the command; if a signal ended it, the same signal ends pausewatch. 127
if the command was not found and 126 if it could not be run. 1 if the recording
could not be written and the command had no failure of its own.

# EXAMPLE

Record a server and its workers for a minute:

```
pausewatch record --duration 1m -o puma.pause -- bundle exec puma -w 4
```

# SEE ALSO

*pausewatch*(1), *pausewatch-report*(1)
