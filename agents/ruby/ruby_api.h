/*
 * The part of CRuby's C interface that the agent uses. It is declared here, not included, so that
 * one binary serves every Ruby from 3.1.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/time.h>

typedef uintptr_t VALUE;
typedef uintptr_t ID;

#define RUBY_EVENT_END 0x4U
#define RUBY_EVENT_CALL 0x8U
#define RUBY_EVENT_RETURN 0x10U
#define RUBY_EVENT_THREAD_BEGIN 0x400U
#define RUBY_EVENT_NEWOBJ 0x100000U
#define RUBY_EVENT_GC_START 0x400000U
#define RUBY_EVENT_GC_END_MARK 0x800000U
#define RUBY_EVENT_GC_END_SWEEP 0x1000000U
#define RUBY_EVENT_GC_ENTER 0x2000000U
#define RUBY_EVENT_GC_EXIT 0x4000000U

#define RUBY_HOOK_SAFE 0x1
#define RUBY_HOOK_RAW_ARGUMENT 0x4

#define RUBY_THREAD_RESUMED 0x4U

/* The fields after `mark` differ between versions; all of them may be zero. */
struct rb_data_type {
	const char *name;
	void (*mark)(void *data);
	void *rest[32];
};

typedef void rb_event_hook(uint32_t event, VALUE data, VALUE self, ID method, VALUE klass);
typedef void rb_thread_hook(uint32_t event, const void *details, void *data);
typedef void rb_postponed_job(void *data);

extern const int ruby_api_version[3];
extern const char ruby_version[], ruby_description[];
extern VALUE rb_cObject, rb_cRactor, rb_cString, rb_mGC;

void rb_add_event_hook(rb_event_hook *hook, uint32_t events, VALUE data);
void rb_add_event_hook2(void (*hook)(VALUE data, void *event), uint32_t events, VALUE data,
			int flags);
VALUE rb_tracearg_object(void *event);
void *rb_tracearg_from_tracepoint(VALUE tracepoint);
VALUE rb_tracearg_self(void *event);
int rb_remove_event_hook(rb_event_hook *hook);
VALUE rb_tracepoint_new(VALUE thread, uint32_t events, void (*handler)(VALUE, void *), void *data);
void rb_define_singleton_method(VALUE object, const char *name, VALUE (*function)(VALUE),
				int count);
VALUE rb_ll2inum(long long number);
void rb_set_end_proc(void (*function)(VALUE), VALUE data);

void ruby_vm_at_exit(void (*function)(void *vm));
int ruby_native_thread_p(void);
int ruby_thread_has_gvl_p(void);
VALUE rb_thread_current(void);
VALUE rb_thread_local_aref(VALUE thread, ID name);
int rb_thread_interrupted(VALUE thread);
VALUE rb_thread_create(VALUE (*function)(void *), void *argument);
void rb_thread_wait_for(struct timeval time);
void *rb_thread_call_without_gvl2(void *(*function)(void *), void *argument, void (*wake)(void *),
				  void *wake_argument);
void *rb_ractor_local_storage_ptr_newkey(const void *type);
void *rb_ractor_local_storage_ptr(void *key);
void rb_ractor_local_storage_ptr_set(void *key, void *value);

const char *rb_sourcefile(void);
int rb_sourceline(void);
int rb_profile_frames(int start, int limit, VALUE *frames, int *lines);
VALUE rb_profile_frame_label(VALUE frame);
VALUE rb_profile_frame_classpath(VALUE frame);
VALUE rb_profile_frame_method_name(VALUE frame);
VALUE rb_profile_frame_singleton_method_p(VALUE frame);
VALUE rb_profile_frame_first_lineno(VALUE frame);
VALUE rb_profile_frame_path(VALUE frame);
VALUE rb_profile_frame_absolute_path(VALUE frame);

int rb_during_gc(void);
size_t ruby_stack_length(VALUE **lowest);
void rb_gc_mark_maybe(VALUE object);
size_t rb_gc_count(void);
size_t rb_gc_stat(VALUE key_or_hash);
VALUE rb_gc_latest_gc_info(VALUE key_or_hash);
void rb_gc_register_mark_object(VALUE object);
void rb_gc_register_address(VALUE *address);
VALUE rb_data_typed_object_wrap(VALUE klass, void *data, const struct rb_data_type *type);

VALUE rb_protect(VALUE (*function)(VALUE), VALUE argument, int *state);
VALUE rb_errinfo(void);
void rb_set_errinfo(VALUE error);
VALUE rb_funcallv_kw(VALUE receiver, ID method, int count, const VALUE *arguments, int keywords);
VALUE rb_obj_method(VALUE receiver, VALUE name);
VALUE rb_path2class(const char *path);
VALUE rb_class_real(VALUE klass);
VALUE rb_mod_name(VALUE module);
VALUE rb_obj_class(VALUE object);
VALUE rb_obj_is_kind_of(VALUE object, VALUE module);
VALUE rb_ivar_get(VALUE object, ID name);
int rb_method_boundp(VALUE klass, ID name, int exclusions);
VALUE rb_autoload_p(VALUE scope, ID name);
int rb_const_defined_at(VALUE scope, ID name);
VALUE rb_const_get_at(VALUE scope, ID name);
VALUE rb_require(const char *feature);

ID rb_intern(const char *name);
VALUE rb_id2sym(ID id);
long long rb_num2ll(VALUE number);
VALUE rb_str_new_cstr(const char *text);
char *rb_string_value_ptr(volatile VALUE *text);
VALUE rb_ary_new(void);
VALUE rb_ary_pop(VALUE array);
VALUE rb_hash_new(void);
VALUE rb_hash_aset(VALUE hash, VALUE key, VALUE value);
VALUE rb_hash_lookup2(VALUE hash, VALUE key, VALUE otherwise);

/* The rest are weak: their address is NULL in a Ruby that lacks them. */

/* Until 3.2. It is NULL from the first Ractor.new on. */
__attribute__((weak)) extern void *ruby_single_main_ractor;
/* From 3.2. */
__attribute__((weak)) void *rb_internal_thread_add_event_hook(rb_thread_hook *hook, uint32_t events,
							      void *data);
__attribute__((weak)) bool rb_internal_thread_remove_event_hook(void *hook);
/* From 3.3. */
__attribute__((weak)) unsigned rb_postponed_job_preregister(unsigned flags, rb_postponed_job *job,
							    void *data);
__attribute__((weak)) void rb_postponed_job_trigger(unsigned handle);
/* From 4.0. The function runs while every other Ractor is stopped. */
__attribute__((weak)) VALUE rb_vm_lock_with_barrier(VALUE (*function)(void *), void *argument);
/* From 4.1. The Ractor must be alive. */
__attribute__((weak)) void rb_postponed_job_trigger_for_ractor(unsigned handle, VALUE ractor);
/* Gone after 4.0. */
__attribute__((weak)) int rb_postponed_job_register_one(unsigned flags, rb_postponed_job *job,
							void *data);
