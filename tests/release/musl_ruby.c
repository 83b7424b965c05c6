/*
 * Stands in for a Ruby that was built with musl: it exports what pausewatch looks for before it
 * attaches. It prints its process id, waits for a line, and tries to load the libraries that it is
 * given.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

const int ruby_api_version[] = { 3, 4, 0 };
const char ruby_version[] = "3.4.0", ruby_description[] = "ruby 3.4.0 [linux-musl]";
long rb_argv0 = 1, ruby_native_thread_p, rb_postponed_job_register_one;

int main(int argc, char **argv)
{
	printf("%d\n", getpid());
	fflush(stdout);
	getchar();
	for (int i = 1; i < argc; i++)
		puts(dlopen(argv[i], RTLD_LAZY) ? "loaded" : dlerror());
	return 0;
}
