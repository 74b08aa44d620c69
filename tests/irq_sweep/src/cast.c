/* SPDX-License-Identifier: Apache-2.0 */

#include "cast.h"

#include <string.h>
#include <zephyr/drivers/timer/system_timer.h>

#define STACK_SIZE (192 * sizeof(void *))
#define POISON     0xa5

struct member cast[CAST_SIZE];

static K_THREAD_STACK_ARRAY_DEFINE(stacks, CAST_SIZE, STACK_SIZE);
static struct verdict verdict;
static uint32_t alarm_delay;
static volatile enum phase phase;
static volatile bool landed;

void cast_require(bool condition, const char *otherwise)
{
	if (!condition && verdict.failure == NULL) {
		verdict.failure = otherwise;
	}
}

static bool is_ready(const struct member *member)
{
	return !member->dead && (member->thread.base.thread_state & ~_THREAD_QUEUED) == 0;
}

void cast_check_in(struct member *self)
{
	/* What another CPU does reaches this one a moment later. */
	if (IS_ENABLED(CONFIG_SMP)) {
		return;
	}

	unsigned int key = irq_lock();

	cast_require(k_current_get() == &self->thread && is_ready(self), "a stopped thread runs");
	ARRAY_FOR_EACH_PTR(cast, other) {
		cast_require(!is_ready(other) || other->thread.base.prio >= self->thread.base.prio,
			     "a thread runs while a higher one is ready");
	}
	irq_unlock(key);
}

void cast_await_cue(struct member *self)
{
	k_sem_take(&self->cue, K_FOREVER);
	cast_check_in(self);
}

static void play(void *member, void *unused1, void *unused2)
{
	struct member *self = member;

	self->part(self);
	k_sleep(K_FOREVER);
}

void cast_begin(uint32_t delay)
{
	verdict = (struct verdict){0};
	alarm_delay = delay;
	phase = BEFORE_CALLS;
	landed = false;
	ARRAY_FOR_EACH_PTR(cast, member) {
		member->dead = true;
	}
}

void cast_start(struct member *member, void (*part)(struct member *self), int priority)
{
	*member = (struct member){.part = part, .own_priority = priority, .result = UNFINISHED};
	k_sem_init(&member->cue, 0, 1);
	k_thread_create(&member->thread, stacks[member - cast], STACK_SIZE, play, member, NULL,
			NULL, priority, 0, K_NO_WAIT);
}

void cast_enter_stage(void)
{
	arm_alarm(alarm_delay);
	phase = DURING_CALLS;
}

void cast_leave_stage(void)
{
	phase = AFTER_CALLS;
}

void cast_note_landing(struct landing landing)
{
	verdict.landing = landing;
	verdict.phase = phase;
	landed = true;
}

static bool is_at_rest(void)
{
	for (unsigned int cpu = 0; cpu < arch_num_cpus(); cpu++) {
		if (_kernel.cpus[cpu].nested != 0) {
			return false;
		}
	}
	ARRAY_FOR_EACH_PTR(cast, member) {
		if (is_ready(member)) {
			return false;
		}
	}
	return true;
}

void cast_await_landing(void)
{
	while (!landed || (IS_ENABLED(CONFIG_SMP) && !is_at_rest())) {
		IF_ENABLED(CONFIG_SMP, (arch_spin_relax();))
	}
}

void cast_kill(struct member *member)
{
	member->dead = true;
	k_thread_abort(&member->thread);
}

/* On SMP, Zephyr's abort does not wait for another CPU to save a thread that has just blocked. */
static bool is_off_cpu(const struct member *member)
{
	return COND_CODE_1(CONFIG_SMP, (member->thread.switch_handle != NULL),
			   (k_current_get() != &member->thread));
}

void cast_kill_and_poison(struct member *member)
{
	member->poisoned = is_off_cpu(member);
	cast_kill(member);
	member->poisoned = member->poisoned && is_off_cpu(member);
	if (member->poisoned) {
		memset(&member->thread, POISON, sizeof(member->thread));
		memset(K_THREAD_STACK_BUFFER(stacks[member - cast]), POISON, STACK_SIZE);
	}
}

static bool is_poison(const void *memory, size_t size)
{
	const uint8_t *bytes = memory;

	return bytes[0] == POISON && memcmp(bytes, bytes + 1, size - 1) == 0;
}

void cast_pass_time(const void *unused)
{
	sys_clock_announce(2);
}

/* A timer left running, the lazy slice's too, would change the path that the next trial takes. */
static void outlast_timers(const void *unused)
{
	sys_clock_announce(k_ms_to_ticks_ceil32(CONFIG_TIMESLICE_SIZE) + 2);
}

struct verdict cast_end(void)
{
	ARRAY_FOR_EACH_PTR(cast, member) {
		cast_require(!is_ready(member), "a ready thread never ran");
		cast_require(member->dead ||
				     sync_ipc_priority_get(&member->thread) == member->own_priority,
			     "a priority did not come back");
	}
	k_sched_lock();
	ARRAY_FOR_EACH_PTR(cast, member) {
		if (!member->poisoned) {
			cast_kill(member);
		}
	}
	k_sched_unlock();
	alarm_run_below(outlast_timers);
	ARRAY_FOR_EACH(cast, i) {
		cast_require(!cast[i].poisoned ||
				     (is_poison(&cast[i].thread, sizeof(cast[i].thread)) &&
				      is_poison(K_THREAD_STACK_BUFFER(stacks[i]), STACK_SIZE)),
			     "a dead thread's memory was written to");
	}
	return verdict;
}
