# An agent lives in someone else's process: it links libc alone, exports only its entry points,
# and binds every symbol at load time, since lazy binding takes a lock.
agent_settings = {
  'include_directories': [includes, include_directories('.')],
  'gnu_symbol_visibility': 'hidden',
  'link_args': ['-Wl,-z,now', '-Wl,-z,nodelete'],
  'override_options': ['b_sanitize=none'],
  'install': true,
  'install_dir': resource_dir,
}

agent_common_sources = files('../src/wire/ring.c', 'common/session.c')

ruby_agent_sources = agent_common_sources + files(
  'ruby/abi_version.c',
  'ruby/agent.c',
  'ruby/gc_counters.c',
  'ruby/gc_hooks.c',
  'ruby/ractor_guard.c',
  'ruby/vm.c',
)
