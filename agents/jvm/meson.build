jvm_agent_sources = agent_common_sources + files(
  'agent.c',
  'allocations.c',
  'own_recorder.c',
  'rounds.c',
  'jruby/interpreter.c',
  'jruby/jruby_layout.c',
  'jruby/jruby_names.c',
  'names/classes.c',
  'names/frame_keys.c',
  'names/methods.c',
  'names/stacks.c',
  'walk/call_trace.c',
  'walk/catch_all.c',
  'walk/catch_all_search.c',
  'walk/code_blobs.c',
  'walk/code_map.c',
  'walk/pauses.c',
  'walk/processor_x86_64.c',
  'walk/threads.c',
  'walk/vm_structs.c',
  'walk/walker.c',
)

# Meson's own dependency('jni') needs Java as a language of the project.
jvm_option = get_option('jvm').require(
  host_machine.cpu_family() == 'x86_64',
  error_message: 'the JVM agent runs on x86-64 only',
)
javac = find_program('javac', required: jvm_option)
jvmti = disabler()
if javac.found()
  real_javac = run_command('realpath', javac.full_path(), check: true).stdout().strip()
  jdk_headers = fs.parent(fs.parent(real_javac)) / 'include'
  jdk_arguments = ['-isystem', jdk_headers, '-isystem', jdk_headers / 'linux']
  if cc.has_header('jvmti.h', args: jdk_arguments, required: jvm_option)
    jvmti = declare_dependency(compile_args: jdk_arguments)
  endif
endif
