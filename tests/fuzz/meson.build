fuzzers = {
  'any_log': ['input_fuzzer.c', []],
  'ghc_eventlog': ['log_fuzzer.c', '-DFORMAT=ghc_eventlog_format'],
  'ghc_text': ['log_fuzzer.c', '-DFORMAT=ghc_text_format'],
  'go': ['log_fuzzer.c', '-DFORMAT=go_format'],
  'graalvm_jfr': ['log_fuzzer.c', ['-DFORMAT=graalvm_format', '-DSECOND_FORMAT=jfr_format']],
  'heap_dump': ['heap_fuzzer.c', '-DFORMAT=ruby_dump_format'],
  'heap_eventlog': ['heap_fuzzer.c', '-DFORMAT=ghc_heap_eventlog_format'],
  'heap_hp': ['heap_fuzzer.c', '-DFORMAT=ghc_hp_format'],
  'heap_snapshot': ['heap_fuzzer.c', '-DFORMAT=heap_snapshot_format'],
  'jvm8': ['log_fuzzer.c', '-DFORMAT=jvm8_format'],
  'jvm_unified': ['log_fuzzer.c', '-DFORMAT=jvm_unified_format'],
  'openj9': ['log_fuzzer.c', '-DFORMAT=openj9_format'],
  'recording': ['recording_fuzzer.c', []],
  'request_log': ['request_log_fuzzer.c', []],
  'results': ['results_fuzzer.c', []],
  'ring': ['ring_fuzzer.c', []],
  'v8': ['log_fuzzer.c', '-DFORMAT=v8_format'],
}

targets = []
foreach name, parts : fuzzers
  targets += executable(
    name + '_fuzzer',
    ['fuzz.c', parts[0]],
    c_args: parts[1],
    link_args: '-fsanitize=fuzzer',
    dependencies: core,
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', targets)
