/* The pieces that both of the JVM's log formats spell alike. The scanners work as in scan.h. */
#pragma once

#include "logs/log.h"
#include "logs/scan.h"

#define JVM_NAME_SIZE 64
#define JVM_DATE_LENGTH (sizeof("2026-12-25T10:33:17.255+0000") - 1)

/* When a line was written. Either may be unmeasured. */
struct jvm_stamp {
	int64_t clock_ns, unix_ns;
	bool is_uptime; /* The clock is known to count from the JVM's start. */
};

#define JVM_NO_STAMP ((struct jvm_stamp){ UNMEASURED, UNMEASURED, false })

struct jvm_sizes {
	int64_t before_bytes, after_bytes, capacity_bytes;
};

#define JVM_NO_SIZES ((struct jvm_sizes){ UNMEASURED, UNMEASURED, UNMEASURED })

__attribute__((always_inline)) static inline bool jvm_starts_with(const char *text,
								  const char *start)
{
	return scan_text(&text, start);
}

/* Cuts what does not fit, and drops spaces at the end. */
void jvm_copy_name(char name[JVM_NAME_SIZE], const char *start, const char *end);

/* The same for the whole of a text. */
void jvm_set_name(char name[JVM_NAME_SIZE], const char *text);

bool jvm_scan_date(const char **at, int64_t *unix_ns);

/* "8M->4M(64M)", "8.0M(64.0M)->4.0M(64.0M)" or "8M(12%)->4M(6%)". */
bool jvm_scan_sizes(const char **at, struct jvm_sizes *sizes);

/* The first of the words in parentheses that is not the name of a kind of pause; or "". */
void jvm_find_cause(const char *start, const char *end, char cause[JVM_NAME_SIZE]);

/* The sum of "0.01s Sys=0.00s" or "0.01 sys=0.00". Unmeasured if it was rounded to 0. */
int64_t jvm_cpu_time(const char *text);

/* Appends " (DETAIL)" to a name, or gives an empty name the detail alone. */
void jvm_add_detail(char name[JVM_NAME_SIZE], const char *detail);

static inline struct log_record jvm_record(enum record_role role, const char *start,
					   struct jvm_stamp stamp)
{
	return (struct log_record){ .role = role,
				    .start = start,
				    .clock_ns = stamp.clock_ns,
				    .unix_ns = stamp.unix_ns,
				    .number = UNMEASURED };
}
