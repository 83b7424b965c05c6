#include "base/text.h"
#include "capture/method.h"

extern const struct capture_method ghc_capture, jvm_capture, ruby_capture;

const struct capture_method *const capture_methods[] = {
	&ghc_capture,
	&jvm_capture,
	&ruby_capture,
	NULL,
};

const struct capture_method *capture_method_named(const char *runtime)
{
	static const struct capture_method none;

	for (const struct capture_method *const *method = capture_methods; *method; method++)
		if (text_equal((*method)->runtime, runtime))
			return *method;
	return &none;
}
