/* Samples the bytes that Ruby and its libraries take from malloc, and tells which stay live. */
#pragma once

/* At a safe point. */
void malloc_sampler_start(void);
void malloc_sampler_stop(void);
/* From the job, before and after its other work. The agent's own blocks are left out. */
void malloc_sampler_begin_job(void);
void malloc_sampler_end_job(void);

/* Hook-safe. A major collection began in this pause. */
void malloc_sampler_on_major(void);
/* Hook-safe. The job is to send what is left of the blocks from before that collection. */
void malloc_sampler_request_survivors(void);

/* Async-signal-safe. In a forked child, or once the VM is gone: it only stops taking samples. */
void malloc_sampler_abandon(void);
