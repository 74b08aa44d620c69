/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A context switch on ARMv7-M and ARMv8-M Mainline without an exception.
 *
 * The outgoing thread is left as PendSV would leave it: r4 to r11 and the stack pointer in the
 * thread, and an exception frame on its stack. PendSV therefore resumes it at no extra cost, and it
 * needs no more stack. A call keeps no other register, so only the frame's lr, pc and xPSR are
 * written. Its pc is .Lreturn, by which such a frame is known and resumed by a plain return.
 *
 * Any other frame is unpacked by hand, unless only an exception return can restore it.
 *
 * A zero-latency interrupt or an NMI can land on any instruction. So nothing is kept below the
 * stack pointer, and the stack limit never lies above it. If PendSV is pending already, it runs
 * once interrupts are unmasked, and finds an ordinary running thread.
 */

#include <zephyr/toolchain.h>
#include <zephyr/linker/sections.h>
#include <cortex_m.h>

#define FRAME_LR   20
#define FRAME_PC   24
#define FRAME_XPSR 28
#define FRAME_SIZE 32

#define XPSR_THUMB      0x01000000
#define XPSR_PADDED_BIT 9
/* What thread mode can restore: the flags, GE, the Thumb bit and the padding. Not IT, ICI or BTI. */
#define XPSR_PLAIN      0xf90f0200

#define CONTROL_NPRIV 0x01
#define CONTROL_SPSEL 0x02
#define CONTROL_FPCA  0x04

#define ICSR      0xe000ed04
#define PENDSVSET 0x10000000
#define MPU_RBAR  0xe000ed9c
/* RBAR's VALID and REGION fields. */
#define RBAR_SELECTOR 0x1f

/* A frame without FPU registers, on the stack of this security state. */
#ifdef CONFIG_ARM_NONSECURE_FIRMWARE
#define BASIC_FRAME 0xbc
#else
#define BASIC_FRAME 0xfd
#endif

#if defined(CONFIG_USERSPACE) || (defined(CONFIG_MPU_STACK_GUARD) && defined(CONFIG_FPU_SHARING))
#define CALLS_MPU
#elif defined(CONFIG_MPU_STACK_GUARD)
#define MOVES_GUARD
#endif

#if defined(CALLS_MPU) || defined(CONFIG_INSTRUMENT_THREAD_SWITCHING)
#define CALLS_C
#endif

_ASM_FILE_PROLOGUE

GTEXT(z_handoff_thread_mode_switch)
GTEXT(z_handoff_partner_switch)

.macro pend_pendsv
	ldr r3, =ICSR
	mov r2, #PENDSVSET
	str r2, [r3]
.endm

.macro select_stack operation
	mrs r3, CONTROL
	\operation r3, #CONTROL_SPSEL
	msr CONTROL, r3
	isb
.endm

/* While the switch is under way, the registers that a thread keeps are free for these. */
#define FRAME        r4
#define THE_KERNEL   r5
#define GUARD_OFFSET r6
#define GUARD_RASR   r7
#define STACK_START  r8
#define RBAR         r9
#define TLS          r10
#define TLS_SLOT     r11

/* Loads what the switch to r0 needs. In a row, each load after the first takes one cycle. */
.macro fetch
	ldr FRAME, [r0, #THREAD_STACK_POINTER]
#ifdef MOVES_GUARD
	ldr GUARD_RASR, =z_handoff_guard
	ldr RBAR, =MPU_RBAR
	ldr GUARD_OFFSET, [GUARD_RASR]
	ldr GUARD_RASR, [GUARD_RASR, #4]
#endif
#if defined(MOVES_GUARD) || defined(CONFIG_BUILTIN_STACK_GUARD)
	ldr STACK_START, [r0, #THREAD_STACK_START]
#endif
#ifdef CONFIG_THREAD_LOCAL_STORAGE
	ldr TLS, [r0, #THREAD_TLS]
	ldr TLS_SLOT, =TLS_POINTER
#endif
	ldr THE_KERNEL, =KERNEL_STATE
	ldr lr, [FRAME, #FRAME_LR]
	ldr r1, [FRAME, #FRAME_PC]
.endm

/* Makes r0 the current thread, with FRAME as its stack pointer. */
.macro take_over
#ifdef MOVES_GUARD
	cmp GUARD_OFFSET, #0
	beq .Lgive_up
#endif
#ifdef CALLS_C
	/* As under PendSV, these run on the interrupt stack, and cost no thread a byte. */
	select_stack bic
	push {r0, lr}
#endif
#ifdef CONFIG_INSTRUMENT_THREAD_SWITCHING
	bl SWITCHED_OUT
	ldr r0, [sp]
#endif
	str r0, [THE_KERNEL, #KERNEL_CURRENT]
#ifdef CONFIG_THREAD_LOCAL_STORAGE
	str TLS, [TLS_SLOT]
#endif
#ifdef MOVES_GUARD
	/* As mpu_guard.c does. No write that is under way can lie in either guard. */
	bic STACK_START, #RBAR_SELECTOR
	add GUARD_OFFSET, STACK_START
	str GUARD_OFFSET, [RBAR]
	str GUARD_RASR, [RBAR, #4]
	dsb
#endif

	/* Either stack may be the lower, so no limit holds while the pointer moves. */
#ifdef CONFIG_BUILTIN_STACK_GUARD
	movs r1, #0
	msr PSPLIM, r1
#endif
#ifdef CALLS_C
	msr PSP, FRAME
#else
	mov sp, FRAME
#endif
#ifdef CONFIG_BUILTIN_STACK_GUARD
	msr PSPLIM, STACK_START
#endif

#ifdef CALLS_MPU
	bl z_handoff_mpu_switch
#endif
#ifdef CONFIG_INSTRUMENT_THREAD_SWITCHING
	bl SWITCHED_IN
	/* A hook may have woken a higher thread. */
	ldr r0, [sp]
	ldr r1, [THE_KERNEL, #KERNEL_CHOSEN]
	cmp r0, r1
	beq 1f
	pend_pendsv
1:
#endif
#ifdef CALLS_C
	pop {r0, lr}
	select_stack orr
#elif defined(MOVES_GUARD)
	isb
#endif
.endm

.macro landing_pad
#ifdef CONFIG_ARM_BTI
	bti
#endif
.endm

/* Leaves to PendSV the switches that need an exception's help, or its return. */
.macro check_threads
#ifdef CONFIG_USERSPACE
	/* A system call can run on a stack that is 4 bytes out of line, and a frame must not be. */
	mov r3, sp
	tst r3, #4
	beq 1f
	push {lr}
	bl 1f
	pop {pc}
1:
	ldr r3, [r0, #THREAD_MODE]
	tst r3, #CONTROL_NPRIV
	bne .Lpendsv
#endif
#ifdef CONFIG_FPU_SHARING
	/* With FPCA clear there is no FPU state, and no lazy stacking is outstanding. */
	mrs r3, CONTROL
	tst r3, #CONTROL_FPCA
	bne .Lpendsv
#endif
#ifdef CONFIG_ARM_STORE_EXC_RETURN
	ldrb r3, [r0, #THREAD_EXC_RETURN]
	cmp r3, #BASIC_FRAME
	bne .Lpendsv
	strb r3, [r1, #THREAD_EXC_RETURN]
#endif
.endm

/* r3 is its pc. This may overflow the stack, so the guard and the current thread change later. */
.macro fill_frame
	mov ip, #XPSR_THUMB
	str lr, [sp, #FRAME_LR]
	str r3, [sp, #FRAME_PC]
	str ip, [sp, #FRAME_XPSR]
.endm

.macro load_registers
	add r1, r0, #THREAD_REGISTERS
	ldm r1, {r4-r11}
.endm

/* BASEPRI takes the low byte, which fill_frame has left 0 unless C code has run since. */
.macro unmask_and_return
#ifdef CALLS_C
	mov ip, #0
#endif
	msr BASEPRI, ip
	bx lr
.endm

/*
 * r0: the incoming thread, which is the scheduler's choice. r1: the outgoing.
 * r2: the outgoing thread's own interrupt mask.
 */
SECTION_FUNC(TEXT, z_handoff_thread_mode_switch)
	landing_pad
	mvn ip, #~RESULT_UNTIL_WOKEN
	str ip, [r1, #THREAD_RESULT]
	/*
	 * Where PendSV could not be taken at once, Zephyr does not switch at once either. And it lets
	 * pending interrupts in even if the thread has masked them.
	 */
	mrs r3, IPSR
	mrs ip, PRIMASK
	orr r3, ip
	mrs ip, FAULTMASK
	orr r3, ip
	orrs r3, r2
	bne .Lbarred
	check_threads

	sub sp, #FRAME_SIZE
	str sp, [r1, #THREAD_STACK_POINTER]
	adds r1, #THREAD_REGISTERS
	stm r1, {r4-r11}
	adr.w r3, .Lreturn
	fill_frame
	fetch
.Lchoose_way:
	subs r3, r1
	bne .Lother_frame
.Lreturn_to_caller:
	adds FRAME, #FRAME_SIZE
	take_over
	load_registers
	ldr r0, [r0, #THREAD_RESULT]
	unmask_and_return

	/* r3 is how far before .Lreturn the thread stopped. */
.Lother_frame:
	cmp r3, #.Lreturn - .Llast_step
	bls .Lnear_return

	/* The thread is new, was preempted, or left through PendSV. */
	ldr r1, [FRAME, #FRAME_XPSR]
	ldr r3, =~XPSR_PLAIN
	ldr r2, [r0, #THREAD_BASEPRI]
	ands r1, r3
	orrs r1, r2
	bne .Lgive_up
	take_over
	load_registers

	/* Its r0 and pc move to the frame's last two words, which depend on the padding. */
	ldr r1, [sp, #FRAME_PC]
	ldr r2, [sp, #FRAME_XPSR]
	ldr r3, [sp], #4
	orr r1, #1
	ubfx r0, r2, #XPSR_PADDED_BIT, #1
	add r0, sp, r0, lsl #2
	str r3, [r0, #FRAME_PC - 4]!
	str r1, [r0, #4]
	clrex
#ifdef __ARM_FEATURE_DSP
	msr APSR_nzcvqg, r2
#else
	msr APSR_nzcvq, r2
#endif
	pop {r1-r3, ip, lr}
	mov sp, r0
	mov.w r0, #0
	msr BASEPRI, r0
.Llast_step:
	pop.n {r0, pc}

	/* Where PendSV resumes a thread that left by z_handoff_partner_switch, and by this function. */
.Lpartner_return:
	nop.n
.Lreturn:
	ldr r0, =KERNEL_STATE
	ldr r0, [r0, #KERNEL_CURRENT]
	ldr r0, [r0, #THREAD_RESULT]
	bx lr

	/* If a thread that was interrupted in the last step took it again, frames could pile up. */
.Lnear_return:
	bne .Lreturn_to_caller

	/* Nothing has changed yet but the registers. */
.Lgive_up:
	ldr r1, [THE_KERNEL, #KERNEL_CURRENT]
	add r3, r1, #THREAD_REGISTERS
	ldm r3, {r4-r11}
	ldr lr, [sp, #FRAME_LR]
	add sp, #FRAME_SIZE
.Lpendsv:
	pend_pendsv
	/* DSB completes the request, and ISB has it taken. BASEPRI takes the low byte, which is 0. */
	dsb
	msr BASEPRI, r2
	isb
	ldr r0, [r1, #THREAD_RESULT]
	bx lr

	/* PendSV gives the thread its mask back. */
.Lbarred:
	str r2, [r1, #THREAD_BASEPRI]
	b .Lpendsv
	.ltorg
	.size z_handoff_thread_mode_switch, . - z_handoff_thread_mode_switch

/*
 * The same between IPC partners, whose fast path has saved its registers already. So this keeps
 * none but r7, which may be the frame pointer. The caller could take PendSV, and has no mask.
 */
SECTION_FUNC(TEXT, z_handoff_partner_switch)
	landing_pad
	check_threads
	sub sp, #FRAME_SIZE
	ldr r3, =.Lpartner_return
	str sp, [r1, #THREAD_STACK_POINTER]
	str r7, [r1, #THREAD_R7]
	fill_frame
	fetch
	cmp r1, r3
	bne 2f
	adds FRAME, #FRAME_SIZE
	take_over
	ldr r7, [r0, #THREAD_R7]
	unmask_and_return
2:
	adds r3, #.Lreturn - .Lpartner_return
	b .Lchoose_way
	.ltorg
	.size z_handoff_partner_switch, . - z_handoff_partner_switch
