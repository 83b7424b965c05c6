#include "wire/request.h"

#include <stdlib.h>
#include <string.h>

const struct request_field request_fields[] = {
	{ "PAUSEWATCH_RATE", "rate", offsetof(struct agent_request, sample_hz) },
	{ "PAUSEWATCH_MALLOC_STATS", "malloc", offsetof(struct agent_request, malloc_stats) },
	{ "PAUSEWATCH_ALLOCATIONS", "allocations", offsetof(struct agent_request, allocations) },
	{ "PAUSEWATCH_NATIVE_RATE", "native_rate", offsetof(struct agent_request, native_hz) },
	{ "PAUSEWATCH_REQUESTS", "requests", offsetof(struct agent_request, requests) },
	{ "PAUSEWATCH_FULL_RATE_SAMPLES", "full_rate_samples",
	  offsetof(struct agent_request, full_rate_samples) },
	{ NULL, NULL, 0 },
};

uint32_t request_get(const struct agent_request *request, const struct request_field *field)
{
	uint32_t value;

	memcpy(&value, (const char *)request + field->offset, sizeof(value));
	return value;
}

bool request_needs_agent(const struct agent_request *request)
{
	for (const struct request_field *field = request_fields; field->variable; field++)
		if (request_get(request, field) &&
		    field->offset != offsetof(struct agent_request, malloc_stats))
			return true;
	return false;
}

bool request_needs_stacks(const struct agent_request *request)
{
	return request->sample_hz || request->allocations;
}

static void set(struct agent_request *request, const struct request_field *field, const char *text)
{
	uint32_t value = text ? (uint32_t)strtoul(text, NULL, 10) : 0;

	memcpy((char *)request + field->offset, &value, sizeof(value));
}

struct agent_request request_from_environment(void)
{
	struct agent_request request = { .follow_forks = true };

	for (const struct request_field *field = request_fields; field->variable; field++)
		set(&request, field, getenv(field->variable));
	strncpy(request.request_methods, getenv(REQUEST_METHODS_VARIABLE) ?: "",
		sizeof(request.request_methods) - 1);
	return request;
}

bool request_set_option(struct agent_request *request, const char *name, const char *value)
{
	for (const struct request_field *field = request_fields; field->option; field++) {
		if (!strcmp(field->option, name)) {
			set(request, field, value);
			return true;
		}
	}
	return false;
}
