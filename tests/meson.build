cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

unit_tests = []
foreach name : [
  'analysis',
  'attribution',
  'findings',
  'function_changes',
  'heap',
  'input',
  'call_tree',
  'live_totals',
  'log_cuts',
  'recorder',
  'recording',
  'ring',
  'ruby_events',
  'runtimes',
  'selection',
  'statistics',
  'text',
  'tuning',
]
  unit_tests += executable(
    name + '_test',
    'unit' / name + '_test.c',
    dependencies: [core, cmocka, dependency('threads')],
    c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    build_by_default: false,
  )
  test(name, unit_tests[-1])
endforeach
unit_tests += executable(
  'agent_tables_test',
  [
    'unit/agent_tables_test.c',
    '../agents/jvm/names/frame_keys.c',
    '../agents/ruby/allocations/live_blocks.c',
    '../agents/ruby/allocations/object_schedule.c',
    '../agents/ruby/sampling/pending_samples.c',
  ],
  include_directories: include_directories('../agents'),
  dependencies: [core, cmocka, dependency('threads')],
  build_by_default: false,
)
test('agent_tables', unit_tests[-1])
if not is_disabler(jvmti)
  unit_tests += executable(
    'jvm_agent_test',
    [
      'unit/jvm_agent_test.c',
      '../agents/jvm/jruby/jruby_names.c',
      '../agents/jvm/walk/code_map.c',
      '../agents/jvm/walk/pauses.c',
    ],
    include_directories: include_directories('../agents'),
    dependencies: [core, cmocka, jvmti],
    build_by_default: false,
  )
  test('jvm_agent', unit_tests[-1])
endif
alias_target('unit-tests', unit_tests)

if cc.get_id() == 'clang'
  subdir('fuzz')
endif
