/* The events of all the recordings and logs that a command names. */
#pragma once

#include "base/error.h"
#include "model/sink.h"

/*
 * Processes are numbered across all files. A folder or an archive stands for the files in it. Logs
 * are read together, in the order of their content, so that rotated files make one run.
 */
[[nodiscard]] struct error *event_files_read(const struct strings *paths, struct sink sink);

/*
 * The same for a sink that selects by pid or time: each process is in its final state from the
 * first time that it is sent. A log shows that state only at its end, so logs are read twice.
 * Events that the filter does not want may be left out.
 */
[[nodiscard]] struct error *event_files_read_for_selection(const struct strings *paths,
							   struct time_filter filter,
							   struct sink sink);
