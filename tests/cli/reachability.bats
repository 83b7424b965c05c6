#!/usr/bin/env bats
# What the agents' machine code can reach from a hook, a signal handler or a job.
# A function joins a list only after reading its source in each runtime that we support.
load helpers

# These neither allocate, lock nor wait for I/O. The system calls set a clock or a signal.
HOOK_SAFE_LIBC='__errno_location __sigsetjmp __stack_chk_fail clock_gettime ioctl syscall sched_yield
	memcmp bcmp memcpy memset strcmp strlen strnlen strncmp strncpy siglongjmp sigaddset sigemptyset sigprocmask'
HOOK_SAFE_RUBY='program_invocation_name ruby_api_version ruby_single_main_ractor rb_during_gc rb_gc_count
	rb_gc_latest_gc_info rb_gc_stat rb_gc_mark_maybe rb_postponed_job_preregister rb_postponed_job_register_one
	rb_postponed_job_trigger rb_profile_frames rb_profile_frame_path rb_sourcefile rb_sourceline
	rb_postponed_job_trigger_for_ractor rb_thread_current rb_ractor_local_storage_ptr ruby_native_thread_p ruby_stack_length ruby_thread_has_gvl_p rb_tracearg_object'
# These may allocate, but call no Ruby method. method_calls.c tells of the last three.
METHOD_FREE_RUBY='ruby_description ruby_version rb_cObject rb_cString rb_mGC ruby_vm_at_exit rb_set_end_proc
	rb_add_event_hook rb_remove_event_hook rb_internal_thread_add_event_hook rb_internal_thread_remove_event_hook
	rb_ary_new rb_ary_pop rb_hash_new rb_hash_lookup2 rb_id2sym rb_intern rb_num2ll rb_obj_class rb_string_value_ptr
	rb_const_defined_at rb_const_get_at rb_data_typed_object_wrap rb_gc_register_mark_object rb_protect rb_errinfo
	rb_set_errinfo rb_profile_frame_absolute_path rb_profile_frame_classpath rb_profile_frame_first_lineno
	rb_profile_frame_label rb_profile_frame_method_name rb_profile_frame_singleton_method_p
	rb_ractor_local_storage_ptr_newkey rb_ractor_local_storage_ptr_set rb_vm_lock_with_barrier
	rb_add_event_hook2 rb_class_real rb_mod_name rb_gc_register_address rb_ivar_get rb_method_boundp rb_obj_is_kind_of
	rb_thread_local_aref rb_tracearg_from_tracepoint rb_tracearg_self
	rb_thread_create rb_thread_interrupted rb_thread_call_without_gvl2'

reachable() {
	ruby "$ROOT/tests/tools/reachable.rb" "$BUILD/$1" "${@:2}" >reached
	[ -s reached ]
}

# Fails, and prints them, if there are others in the file "reached".
only() {
	! xargs -n 1 <<<"$*" | grep -vxFf - reached
}

@test "the Ruby agent's hooks and signal handlers reach nothing that allocates, locks or does I/O" {
	reachable pausewatch_ruby.so on_gc_event on_witness_marked on_thread_resumed on_thread_begin on_signal \
		on_cpu_sample on_native_sample on_fault on_new_object account live_blocks_remove
	only "$HOOK_SAFE_LIBC" "$HOOK_SAFE_RUBY"
	reachable pausewatch_ruby.so on_fork_in_child
	only "$HOOK_SAFE_LIBC" "$HOOK_SAFE_RUBY" close sigaction
}

@test "the JVM agent's hooks and signal handler reach nothing that allocates, locks or does I/O" {
	reachable libpausewatch_jvm.so on_signal walker_on_sample pauses_on_start pauses_on_end
	only "$HOOK_SAFE_LIBC" prctl pthread_getspecific pthread_self
}

@test "the Ruby agent's job and exit handler reach no Ruby method" {
	reachable pausewatch_ruby.so run_job on_exit_handlers_done on_ractor_new pausewatch_attach on_traced_call on_class_end
	sed -i -E '/^(rb|ruby)_/!d' reached
	only "$HOOK_SAFE_RUBY" "$METHOD_FREE_RUBY"
}

@test "the heap agent calls Ruby only in its child, and forks without running fork hooks" {
	reachable pausewatch_ruby_heap.so pausewatch_snapshot
	only "$HOOK_SAFE_LIBC" socket connect getsockopt send close mmap mmap64 munmap kill waitpid sigfillset \
		pthread_sigmask pthread_create pthread_detach
	reachable pausewatch_ruby_heap.so child_run
	grep -qx rb_funcallv_kw reached
}

@test "the check sees calls that are several functions away" {
	reachable pausewatch_ruby.so ractors_survey
	grep -qx rb_funcallv_kw reached
	reachable pausewatch_ruby.so run_job
	run -1 only "$HOOK_SAFE_LIBC" "$HOOK_SAFE_RUBY"
	says "$output" opendir
}
