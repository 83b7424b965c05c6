#include "cli/request_methods.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static bool names_a_method(const char *text)
{
	const char *separator = text + strcspn(text, "#.");

	return (isupper((unsigned char)*text) || (unsigned char)*text > 127) && *separator &&
	       separator[1] && !strpbrk(separator + 1, "#.(,") && !strpbrk(text, " \t\n") &&
	       strlen(text) < REQUEST_METHOD_SIZE;
}

void request_methods_add(const struct argp_state *state, const char *text,
			 struct agent_request *request)
{
	char *list = request->request_methods;
	size_t used = strlen(list), count = used > 0;

	text += text_starts_with(text, "::") ? 2 : 0;
	for (const char *c = list; *c; c++)
		count += *c == ' ';
	if (!names_a_method(text))
		argp_error(state,
			   "--request-method takes 'Class#method' or 'Class.method', of under %d "
			   "bytes, not '%s'",
			   REQUEST_METHOD_SIZE, text);
	if (count == REQUEST_MOST_METHODS)
		argp_error(state, "--request-method can be given at most %d times",
			   REQUEST_MOST_METHODS);
	snprintf(list + used, sizeof(request->request_methods) - used, "%s%s", used ? " " : "",
		 text);
	request->requests = true;
}
