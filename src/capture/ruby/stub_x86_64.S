/* Copied into the target, so it is data here, and refers to nothing outside itself. See stub.h. */
#include <sys/syscall.h>

#include "capture/ruby/stub.h"

#define RTLD_NOW 2
#define SIGVTALRM 26

	.section .note.GNU-stack, "", @progbits
	.section .rodata
	.globl stub_code, stub_wake, stub_code_end
stub_code:

/* All registers are restored for us. The closing system call hands the result to the tracer. */
arm:
	endbr64
	sub $8, %rsp
	mov %rdi, %rbx
	mov $STUB_NOT_A_RUBY_THREAD, %ebp
	call *STUB_IS_RUBY_THREAD(%rbx)
	test %eax, %eax
	jz .Larm_done

	mov $STUB_JOB_TABLE_FULL, %ebp
	xor %edi, %edi
	lea job(%rip), %rsi
	mov %rbx, %rdx
	cmpq $0, STUB_PREREGISTER(%rbx)
	je .Lbefore_3_3
	call *STUB_PREREGISTER(%rbx)
	cmp $-1, %eax
	je .Larm_done
	mov %eax, %edi
	call *STUB_TRIGGER(%rbx)
	jmp .Larmed
.Lbefore_3_3:
	call *STUB_REGISTER_ONE(%rbx)
	test %eax, %eax
	jz .Larm_done
.Larmed:
	mov $STUB_ARMED, %ebp
.Larm_done:
	add $8, %rsp
	mov %ebp, %edi
	mov $SYS_getppid, %eax
	syscall
	ret

/* rbx is the mailbox, rbp the agent's descriptor or -1, and r12 the address of errno. */
job:
	endbr64
	push %rbx
	push %rbp
	push %r12
	push %r13
	sub $8, %rsp
	mov %rdi, %rbx
	call *STUB_ERRNO_LOCATION(%rbx)
	mov %rax, %r12
	mov (%r12), %r13d
	lock incq STUB_BUSY(%rbx)
	xor %eax, %eax
	xchg %eax, STUB_REQUESTED(%rbx)
	test %eax, %eax
	jz .Ljob_done

	xor %ebp, %ebp
	xchg %ebp, STUB_AGENT_FD(%rbx)
	dec %ebp
	js .Lcall_agent
	cmpq $0, STUB_AGENT_ENTRY(%rbx)
	jne .Lclose_agent
	lea STUB_AGENT_PATH(%rbx), %rdi
	mov $RTLD_NOW, %esi
	call *STUB_DLOPEN(%rbx)
	test %rax, %rax
	jz .Lload_failed
	mov %rax, %rdi
	lea STUB_ENTRY_NAME(%rbx), %rsi
	call *STUB_DLSYM(%rbx)
	mov %rax, STUB_AGENT_ENTRY(%rbx)
	jmp .Lclose_agent
.Lload_failed:
	call *STUB_DLERROR(%rbx)
	mov %rax, STUB_LOAD_ERROR(%rbx)
.Lclose_agent:
	mov %ebp, %edi
	mov $SYS_close, %eax
	syscall

.Lcall_agent:
	mov STUB_AGENT_ENTRY(%rbx), %rax
	test %rax, %rax
	jz .Ljob_done
	lea STUB_REQUEST(%rbx), %rdi
	call *%rax
.Ljob_done:
	lock decq STUB_BUSY(%rbx)
	mov %r13d, (%r12)
	add $8, %rsp
	pop %r13
	pop %r12
	pop %rbp
	pop %rbx
	ret

stub_wake:
	endbr64
	sub $8, %rsp
	mov %rdi, %rax
	mov $SIGVTALRM, %edi
	call *%rax
	add $8, %rsp
	mov $SYS_getppid, %eax
	syscall
	ret
stub_code_end:
