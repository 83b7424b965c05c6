#include "capture/rings/request_events.h"

bool request_events_add(const struct profile_events *events, struct cursor payload)
{
	struct wire_served_request record = { 0 };

	if (payload.left <= offsetof(struct wire_served_request, name) ||
	    payload.left > sizeof(record))
		return false;
	cursor_copy(&payload, payload.left, &record);
	record.name[sizeof(record.name) - 1] = '\0';

	struct request request = {
		.process = events->process,
		.thread = measure_checked(record.thread),
		.start_ns = measure_checked(measure_checked(record.start_ns) - events->zero_ns),
		.wall_ns = measure_difference(measure_checked(record.end_ns),
					      measure_checked(record.start_ns)),
		.name = record.name,
	};
	if (!measured(request.start_ns) || !measured(request.wall_ns))
		return false;
	sink_send(events->sink, EVENT_REQUEST, &request);
	return true;
}
