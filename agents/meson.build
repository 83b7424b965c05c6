# An agent lives in someone else's process: it links libc alone, exports only its entry points,
# and binds every symbol at load time, since lazy binding takes a lock.
agent_settings = {
  'include_directories': [includes, include_directories('.')],
  'sources': files('glibc/compatibility.c'),
  'c_args': ['-include', 'glibc/versions.h'],
  'gnu_symbol_visibility': 'hidden',
  'link_args': ['-Wl,-z,now', '-Wl,-z,nodelete'],
  'override_options': ['b_sanitize=none'],
  'install': true,
  'install_dir': resource_dir,
}

agent_common_sources = files(
  '../src/wire/request.c',
  '../src/wire/ring.c',
  'common/profile.c',
  'common/sample_signal.c',
  'common/sampler.c',
  'common/session.c',
  'common/thread_clock.c',
)

subdir('jvm')
subdir('ruby')
