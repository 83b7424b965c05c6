/* Each side announces itself before it looks for the other, so one of them always gives way. */
#include "jvm/pauses.h"

#include <sched.h>

static _Atomic bool in_progress;
static _Atomic int holders;

void JNICALL pauses_on_start(jvmtiEnv *)
{
	in_progress = true;
	while (holders)
		sched_yield();
}

void JNICALL pauses_on_end(jvmtiEnv *)
{
	in_progress = false;
}

bool pauses_hold(void)
{
	if (in_progress)
		return false;
	holders++;
	if (!in_progress)
		return true;
	holders--;
	return false;
}

void pauses_let_go(void)
{
	holders--;
}

bool pauses_in_progress(void)
{
	return in_progress;
}
