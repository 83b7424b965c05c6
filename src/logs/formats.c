#include "logs/formats.h"

extern const struct log_format ghc_eventlog_format, ghc_text_format, go_format, graalvm_format,
	jfr_format, jvm8_format, jvm_unified_format, openj9_format, v8_format;

/* GraalVM's lines resemble HotSpot's, so it comes first. */
const struct log_format *const log_formats[] = {
	&graalvm_format,  &jvm_unified_format,  &jvm8_format, &openj9_format, &jfr_format,
	&ghc_text_format, &ghc_eventlog_format, &go_format,   &v8_format,     NULL,
};
_Static_assert(ARRAY_SIZE(log_formats) <= MOST_LOG_FORMATS, "raise MOST_LOG_FORMATS");

#define NOT_READ ", which pausewatch does not read"
#define NO_LOG ", which holds no pauses; run Java with -Xlog:gc*:file=gc.log"
#define ANDROID "Android's GC log (ART or Dalvik)" NOT_READ
#define JROCKIT "JRockit's GC log" NOT_READ
#define OLD_IBM "the GC log of an IBM JVM before J9 R26" NOT_READ

/* A line must hold both signs. */
static const struct {
	const char *signs[2], *what;
} foreign_formats[] = {
	{ { " GC freed ", " paused " }, ANDROID },
	{ { "GC_", "% free " }, ANDROID },
	{ { "[memory ]", "" }, JROCKIT },
	{ { "KB->", "sum of pauses" }, JROCKIT },
	{ { "<af type=\"", "" }, OLD_IBM },
	{ { "<sys id=\"", "intervalms=" }, OLD_IBM },
	{ { "<con event=\"", "" }, OLD_IBM },
	{ { "<gc type=\"", "intervalms=" }, OLD_IBM },
	{ { "<AF[", "]: " }, OLD_IBM },
	{ { "<GC(", "): " }, OLD_IBM },
	{ { "GC ", ": collection starting " }, "the GC log of IBM i's Classic JVM" NOT_READ },
	{ { "<quanta quantumCount=", "" }, "the log of OpenJ9's Metronome collector" NOT_READ },
	{ { "<GC: ", " >" }, "HP-UX's -Xverbosegc log" NOT_READ },
	{ { "<GC: ", "freed " }, "the GC log of Sun's JVM before 1.3" NOT_READ },
	{ { "GC[", " ms: (" }, "the GC log of Sun's JVM before 1.3" NOT_READ },
	{ { "[GCH ", "" }, "the GC log of Azul's Zing (C4)" NOT_READ },
	{ { "GC_MINOR", "promoted " }, "Mono's GC log" NOT_READ },
	{ { "S0C ", " YGCT " }, "the output of jstat" NO_LOG },
	{ { "S0 ", " YGCT " }, "the output of jstat" NO_LOG },
	{ { "Full thread dump ", "" }, "a JVM's thread dump" NO_LOG },
	{ { "# ", " the Java Runtime Environment" }, "a JVM's crash report" NO_LOG },
	{ { "JAVA PROFILE 1.0", "" }, "a JVM's heap dump" NO_LOG },
};

const struct log_format *log_format_of_record(struct line line, const struct log_format *likely,
					      struct log_record *record)
{
	if (likely && likely->find_record && likely->find_record(line, record))
		return likely;
	for (const struct log_format *const *format = log_formats; line.length && *format; format++)
		if (*format != likely && (*format)->find_record &&
		    (*format)->find_record(line, record))
			return *format;
	return NULL;
}

const struct log_format *log_format_of_banner(struct line line)
{
	for (const struct log_format *const *format = log_formats; line.length && *format; format++)
		if ((*format)->recognises && (*format)->recognises(line))
			return *format;
	return NULL;
}

const struct log_format *log_format_of_magic(const char *bytes, size_t size)
{
	for (const struct log_format *const *format = log_formats; *format; format++)
		if ((*format)->magic && size >= strlen((*format)->magic) &&
		    !memcmp(bytes, (*format)->magic, strlen((*format)->magic)))
			return *format;
	return NULL;
}

const char *log_foreign_format(struct line line)
{
	for (size_t i = 0; line.length && i < ARRAY_SIZE(foreign_formats); i++)
		if (strstr(line.text, foreign_formats[i].signs[0]) &&
		    strstr(line.text, foreign_formats[i].signs[1]))
			return foreign_formats[i].what;
	return NULL;
}

bool log_line_is_gc_like(struct line line)
{
	const char *arrow = strchr(line.text, '>');

	if (arrow)
		arrow = strstr(line.text, "K->") ?: strstr(line.text, "M->");
	return arrow && (strstr(arrow, "ms") || strstr(arrow, " secs"));
}

struct error *log_unknown_format(void)
{
	struct error *err =
		error_new("its format is unknown. pausewatch reads: its own recordings");

	for (const struct log_format *const *format = log_formats; *format; format++)
		err = error_advise(err, "%s", (*format)->description);
	return err;
}

uint64_t log_text_fingerprint(uint64_t seed, const char *text)
{
	size_t length = strlen(text), at = 0;

	for (uint64_t word; at + sizeof(word) <= length; at += sizeof(word)) {
		memcpy(&word, text + at, sizeof(word));
		seed = hash_word(seed, word);
	}
	return hash_bytes(seed, text + at, length - at);
}
