#include "runtimes/runtime.h"

extern const struct runtime ruby_runtime, jvm_runtime, ghc_runtime, go_runtime, v8_runtime;

const struct runtime *const runtimes[] = {
	&ruby_runtime, &jvm_runtime, &ghc_runtime, &go_runtime, &v8_runtime, NULL,
};
