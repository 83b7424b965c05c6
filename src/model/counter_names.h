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
