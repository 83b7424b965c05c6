/*
 * What a recorder asks of an agent. The command line fills it in, the capture keeps it, and it
 * reaches an agent in one of three forms: environment variables at a launch, the bytes of a
 * struct wire_request through the attach stub, or the NAME=VALUE options of a JVM agent.
 *
 * A new field needs a member here and a row in request_fields. Only append, and let 0 mean "off":
 * a process may still hold the agent of an earlier attach, which reads the fields that it knows.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* "NAME:TOKEN:UID": an abstract socket, the secret that admits an agent, and the socket's owner. */
#define WIRE_ADDRESS_VARIABLE "PAUSEWATCH_RECORDER"
#define WIRE_ADDRESS_SIZE 96

/* A prime, so that it stays in step with no timer. */
#define REQUEST_NATIVE_HZ 1009

/* The reduced rate is the full rate divided by this. */
#define REQUEST_RATE_REDUCTION 10

#define REQUEST_MOST_METHODS 8
#define REQUEST_METHOD_SIZE 128
#define REQUEST_METHODS_VARIABLE "PAUSEWATCH_REQUEST_METHODS"

struct agent_request {
	uint32_t follow_forks; /* It has no row, since a launch always follows forks. */
	uint32_t sample_hz; /* 0 for no source lines. */
	uint32_t malloc_stats; /* Of an agent that is there anyway. */
	uint32_t allocations;
	uint32_t native_hz; /* 0 for no samples of the collector's own functions. */
	uint32_t requests;
	/* "Class#method Class.method". It is text, and has a variable of its own and no row. */
	char request_methods[REQUEST_MOST_METHODS * REQUEST_METHOD_SIZE];
	/* Which copy of the agent an attach asks, from 1. It has no row, and is 0 at a launch. */
	uint32_t copy;
	/* After this many CPU samples, a process is sampled at a reduced rate. 0 for never. */
	uint32_t full_rate_samples;
};

struct wire_request {
	char address[WIRE_ADDRESS_SIZE];
	struct agent_request asked;
};

/* The names under which a field travels as text. Its value is a decimal number. */
struct request_field {
	const char *variable, *option;
	size_t offset;
};

/* The row after the last has no names. */
extern const struct request_field request_fields[];

uint32_t request_get(const struct agent_request *request, const struct request_field *field);

/* It asks for more than collections, which only an agent can give. */
bool request_needs_agent(const struct agent_request *request);

/* It asks for samples that name source lines. */
bool request_needs_stacks(const struct agent_request *request);

/* A field whose variable is not set is 0. */
struct agent_request request_from_environment(void);

/* Returns false if no field has that option name. A NULL value is 0. */
bool request_set_option(struct agent_request *request, const char *name, const char *value);
