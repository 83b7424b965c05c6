/* `record --allocations`: samples of new objects and of malloc's bytes. */
#pragma once

/* At a safe point. */
void allocations_start(void);
void allocations_stop(void);
/* From the job, before and after it names the samples. */
void allocations_begin_job(void);
void allocations_end_job(void);

/* Hook-safe. */
void allocations_on_pause_end(void);
/* Async-signal-safe. In a forked child, or once the VM is gone: it only stops taking samples. */
void allocations_abandon(void);
