#include "recorder/settings_reader.h"

#include "model/counter_names.h"
#include "os/procfs.h"
#include "runtimes/given.h"

static void send_settings(const struct timeline *timeline, const struct process *process)
{
	CLEANUP(strings_clear) struct strings arguments = { 0 };
	CLEANUP(strings_clear) struct strings environment = { 0 };
	CLEANUP(strings_clear) struct strings settings = { 0 };

	procfs_words((pid_t)process->pid, "cmdline", &arguments);
	procfs_words((pid_t)process->pid, "environ", &environment);
	settings_given(runtime_of(process), &arguments, &environment, &settings);
	ARRAY_FOR_EACH(setting, settings)
		sink_send(timeline->sink, EVENT_COUNTER,
			  &(struct counter){ process->id, UNMEASURED, COUNTER_SETTING, UNMEASURED,
					     *setting });
}

void settings_reader_update(struct settings_reader *reader, struct capture *capture)
{
	const struct timeline *timeline = capture_timeline(capture);
	const struct process *process;

	if (reader->last_process == timeline->process_count)
		return;
	for (size_t i = 0; (process = capture_running(capture, i)); i++)
		if (process->id > reader->last_process && measured(process->pid))
			send_settings(timeline, process);
	reader->last_process = timeline->process_count;
}
