/* Makes every Ruby that a command starts load the agent, and hears from those that cannot. */
#pragma once

#include "base/error.h"
#include "model/sink.h"

struct ruby_loader;

[[nodiscard]] struct error *ruby_loader_create(struct ruby_loader **ret);
void ruby_loader_destroy(struct ruby_loader *loader);
DEFINE_CLEANUP(struct ruby_loader *, ruby_loader_destroy)

void ruby_loader_inject(const struct ruby_loader *loader, const char *collector_address,
			struct strings *environment);

/* Sends a note for each new reason that a Ruby gave for not loading the agent. */
void ruby_loader_collect_notes(struct ruby_loader *loader, struct sink sink);
