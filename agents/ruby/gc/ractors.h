/*
 * Finds out whether the program uses Ractors, which can hide collections or the wait for them.
 *
 * It also guards Ruby 3.1.0 to 3.1.3 and 3.2.0 to 3.2.2, which crash if a GC hook fires while a
 * new Ractor is being set up (Ruby bug 18464): the hooks come out at the first Ractor.new.
 */
#pragma once

#include <stdint.h>

#include "ruby/method_calls.h"
#include "wire/ruby_agent.h"

/* At a safe point, before each survey. */
void ractors_prepare(void);

/* The survey asks Ruby whether Ractors are running. These are a method_work's two functions. */
void ractors_survey(enum occasion occasion);
void ractors_finish_survey(bool succeeded);

/* The hooks must not go in until the survey has finished. */
bool ractors_await_survey(void);
/* WIRE_ACCEPTED if GC hooks are safe. */
enum wire_refusal ractors_refusal(void);
/* Only the thread hook would show a Ractor that starts from now on, or tell which it is. */
bool ractors_need_thread_hook(void);

/* The rest are hook-safe. */

/* Call it on a thread that is about to run Ruby code. */
void ractors_notice_thread(void);
/* Call it on finding a second Ractor in any other way. */
void ractors_notice_other(void);
bool ractors_were_seen(void);
/* What is known, as a set of wire_account_flag. */
uint64_t ractors_account_flags(void);
void ractors_on_fork_in_child(void);
