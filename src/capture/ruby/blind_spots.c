#include "capture/ruby/blind_spots.h"

#define NEWEST_KNOWN_RUBY 400
#define FIRST_WITH_RACTOR_HEAPS 401

int64_t ruby_capabilities(int api_version, uint64_t account_flags, const struct ruby_heaps *heaps)
{
	if (!(account_flags & WIRE_ACCOUNT_RACTORS))
		return SEES_EVERYTHING | (account_flags & WIRE_ACCOUNT_NO_RACTORS ? SEES_STOPS : 0);
	if (api_version < FIRST_WITH_RACTOR_HEAPS)
		return SEES_EVERYTHING | HIDES_WAITS | (heaps->first_ractor ? HAS_RACTORS : 0);
	if (!(account_flags & WIRE_ACCOUNT_EVERY_HEAP))
		return SEES_EVERYTHING | HIDES_ANYTHING;
	return SEES_EVERYTHING | HAS_RACTORS | HAS_LOCAL_HEAPS |
	       (heaps->saw_global ? HIDES_WAITS : 0);
}

static void explain_ractors(struct sink sink, const struct process *process, int api_version,
			    uint64_t account_flags)
{
	if (account_flags & WIRE_ACCOUNT_RACTOR_GUARD)
		sink_warn(sink, process->id, "hooks_removed",
			  "The hooks were taken out at the first Ractor.new, since Ruby %s can "
			  "crash with both (Ruby bug 18464). Later collections were not timed.",
			  process->version);
	else if (process->capabilities & HIDES_COLLECTIONS)
		sink_warn(
			sink, process->id, "ractors",
			"The program used Ractors, and on Ruby %s each has its own heap. The agent "
			"could not find the Ractors in this build, so it saw only some of the "
			"heaps.",
			process->version);
	else if (process->capabilities & HAS_LOCAL_HEAPS && process->capabilities & HIDES_WAITS)
		sink_warn(sink, process->id, "ractors",
			  "The program used Ractors. Ruby calls the hooks of a global collection "
			  "only once all of them have stopped, so its pause leaves out the wait "
			  "for the slowest.");
	else if (!(process->capabilities & HAS_LOCAL_HEAPS))
		sink_warn(sink, process->id, "ractors",
			  "The program used Ractors. Ruby calls the hooks only once all of them "
			  "have stopped, so a pause leaves out the wait for the slowest.%s",
			  api_version < 400 && process->missed_collections > 0
				  ? " Ruby 3 also calls no hooks for most collections once a "
				    "program has used Ractors."
				  : "");
}

void ruby_explain_blind_spots(struct sink sink, const struct process *process, int api_version,
			      const struct wire_account *account, int64_t collections_seen)
{
	int64_t at_exit = measure_checked(account->collections_at_exit);
	int64_t after_exit = measure_difference(process->account.collections, at_exit);
	int64_t missed = process->missed_collections;

	if (account->flags & WIRE_ACCOUNT_RACTORS)
		explain_ractors(sink, process, api_version, account->flags);
	else if (missed > 0 && !process->dropped_events && measured(after_exit) &&
		 missed <= after_exit)
		sink_note(sink, process->id, "missed_at_exit",
			  "The missed collections ran after the exit handlers, when Ruby shuts "
			  "down and calls no more hooks.");
	else if (api_version > NEWEST_KNOWN_RUBY && measured(process->account.collections))
		sink_note(sink, process->id, "newer_runtime",
			  "Ruby %s is newer than this pausewatch, so the hooks were checked "
			  "against GC.stat: the counts %s.",
			  process->version,
			  process->account.collections == collections_seen ? "agree" : "differ");
}
