/* The names of the counters that reports know. They are stored in recordings: never change one. */
#pragma once

#define COUNTER_RSS "rss_bytes"
/* The kernel's high-water mark. It is sent only when it has risen since the reading before. */
#define COUNTER_RSS_PEAK "rss_peak_bytes"
#define COUNTER_PSS "pss_bytes"
#define COUNTER_MALLOC_USED "malloc_used_bytes"
#define COUNTER_MALLOC_FREE "malloc_free_bytes"
/* What malloc has in use right after a major collection, when the least of it is garbage. */
#define COUNTER_MALLOC_LIVE "malloc_live_bytes"
/* How many requests the agent could not send since it last sent this counter. */
#define COUNTER_REQUESTS_LOST "requests_lost"
/* The method's name follows. It is 0 when --request-method asks for it, and 1 once it is traced. */
#define COUNTER_REQUEST_METHOD "request_method:"

/* The value of each is the Ractor's id. The first is at time 0 if it is not known when it began. */
#define COUNTER_RACTOR_BEGAN "ractor_began_id"
#define COUNTER_RACTOR_ENDED "ractor_ended_id"

/* Its text is one GC setting as it was given, such as "-Xmx2g". It has no time. */
#define COUNTER_SETTING "setting"
