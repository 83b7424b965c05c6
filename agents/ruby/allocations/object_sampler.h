/* Samples new objects, at the positions that object_schedule.h chooses. */
#pragma once

/* At a safe point. */
void object_sampler_start(void);
void object_sampler_stop(void);
/* Before a Ractor starts, on a Ruby that would crash with the hook in. */
void object_sampler_remove_hook(void);
/* From the job, before and after its other work. The agent's own objects are left out. */
void object_sampler_begin_job(void);
void object_sampler_end_job(void);

/* Hook-safe, on a thread that has the VM lock. */
void object_sampler_tick(void);
/* Async-signal-safe. In a forked child, or once the VM is gone: it only stops taking samples. */
void object_sampler_abandon(void);
