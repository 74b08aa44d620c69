/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Requests without a thread. That of a user thread is mirrored in a pool, since the kernel cannot
 * keep links in memory that user mode can write.
 */

#include <handoff/sync_ipc_async.h>

#include "leases.h"

/* All calls in progress, for a cancel and for a thread's death. */
static sys_dlist_t flights = SYS_DLIST_STATIC_INIT(&flights);

static void run_callback(const struct z_sync_ipc_completion *self, struct sync_ipc_async *async,
			 int result)
{
	self->callback(async, result);
}

static void submit_work(const struct z_sync_ipc_completion *self, struct sync_ipc_async *async,
			int result)
{
	(void)k_work_submit_to_queue(self->queue, self->work);
}

void sync_ipc_async_init(struct sync_ipc_async *async, int priority, sync_ipc_async_fn *callback)
{
	async->msg = (struct sync_ipc_msg){0};
	async->priority = priority;
	async->result = -ENODATA;
	async->completion.run = callback != NULL ? run_callback : NULL;
	async->completion.callback = callback;
}

void sync_ipc_async_init_work(struct sync_ipc_async *async, int priority, struct k_work_q *queue,
			      struct k_work *work)
{
	sync_ipc_async_init(async, priority, NULL);
	async->completion = (struct z_sync_ipc_completion){submit_work, {.work = work}, queue};
}

#ifdef CONFIG_POLL
static void raise_signal(const struct z_sync_ipc_completion *self, struct sync_ipc_async *async,
			 int result)
{
	(void)k_poll_signal_raise(self->signal, result);
}

void sync_ipc_async_init_signal(struct sync_ipc_async *async, int priority,
				struct k_poll_signal *signal)
{
	sync_ipc_async_init(async, priority, NULL);
	async->completion = (struct z_sync_ipc_completion){raise_signal, {.signal = signal}};
}
#endif

/* The object that the submitter knows. */
static struct sync_ipc_async *original_of(struct sync_ipc_async *async)
{
	return COND_CODE_1(CONFIG_USERSPACE, (async->flight.original), (async));
}

/* From here on, the call's memory is its submitter's again. */
static void give_back(struct sync_ipc_async *async, int result)
{
	sys_dlist_remove(&async->flight.node);
#ifdef CONFIG_USERSPACE
	struct k_thread *owner = async->flight.terms.owner;
	struct sync_ipc_async *original = async->flight.original;

	if (owner != NULL) {
		z_sync_ipc_copy_across(&original->msg, &async->msg, sizeof(async->msg), owner,
				       true);
		__atomic_thread_fence(__ATOMIC_RELEASE);
		z_sync_ipc_copy_across(&original->result, &result, sizeof(result), owner, true);
	}
#endif
	__atomic_store_n(&async->result, result, __ATOMIC_RELEASE);
}

/* Interrupts stay masked, so that no abort can come between the end of a call and its completion.
 */
static void complete(struct z_sync_ipc_request *request)
{
	struct sync_ipc_async *async = CONTAINER_OF(request, struct sync_ipc_async, flight.request);
	const struct z_sync_ipc_completion completion = async->completion;
	int result = request->wait.result;

	if (IS_ENABLED(CONFIG_SMP)) {
		/* Other CPUs will see the state. */
		(void)z_handoff_on_settle();
	}
	give_back(async, result);
	if (completion.run != NULL) {
		sched_release();
		completion.run(&completion, async, result);
		(void)sched_reenter(0);
	}
}

/* What z_sync_ipc_submit() does for words alone, when one server waits that holds no other call. */
static ALWAYS_INLINE bool fast_submit(struct sync_ipc_endpoint *ep, struct z_sync_ipc_request *call)
{
	struct z_sync_ipc_wait *receiver;
	struct sync_ipc_server *server;
	int inherited;

	if (!IS_ENABLED(CONFIG_SYNC_IPC_FAST_PATH) || IS_ENABLED(CONFIG_SMP) ||
	    ep->receivers == NULL || !ring_is_sole(ep->receivers) || call->wait.msg->tx_len != 0) {
		return false;
	}
	receiver = ipc_wait_at(ep->receivers);
	server = ipc_server_of(receiver);
	if (server->held != NULL) {
		return false;
	}
	ep->receivers = NULL;
	ipc_cancel_alarm(receiver);
	receiver->msg->rx_len = 0;
	ipc_copy_words(receiver->msg, call->wait.msg);
	call->wait.state = IPC_HELD;
	server->held = &call->wait.link;
	ipc_label(receiver->msg, SYNC_IPC_CALL, NULL, ipc_name_call(server, call));
	z_sync_ipc_start_alarm(&call->wait);

	inherited = ipc_inherited(server, call->wait.terms->priority);
	if (PRIORITY_INHERITS && inherited < sched_priority(receiver->thread)) {
		sched_set_blocked_priority(receiver->thread, inherited);
	}
	z_handoff_unblock(receiver->thread);
	z_handoff_queue(receiver->thread);
	return true;
}

/* What z_sync_ipc_answer() and z_sync_ipc_receive() do for words alone and the only call. */
int z_sync_ipc_async_reply_recv(struct sync_ipc_server *server, struct sync_ipc_msg *msg)
{
	struct z_sync_ipc_request *call;
	struct sync_ipc_endpoint *ep;

	if (server->held == NULL || !ring_is_sole(server->held) || msg->tx_len != 0) {
		return -EAGAIN;
	}
	call = ipc_request_at(server->held);
	if (ipc_has_thread(&call->wait) || call->handle != msg->handle ||
	    ipc_is_pinned(&call->wait)) {
		return -EAGAIN;
	}
	server->held = NULL;
	ipc_cancel_alarm(&call->wait);
	call->wait.msg->rx_len = 0;
	ipc_copy_words(call->wait.msg, msg);
	msg->reply_status = 0;
	complete(call);

	/* The completion may have changed anything. */
	ep = server->ep;
	if (((uintptr_t)ep->receivers | (uintptr_t)ep->senders | ep->notifications |
	     server->record.sources) != 0) {
		z_handoff_mark_stale(&server->record, 0);
		return 0;
	}
	msg->handle = SYNC_IPC_NO_HANDLE;
	ipc_begin_receive(server, msg, NULL);
	ep->receivers = &server->wait.link;
	z_sync_ipc_poll_refresh(server);
	z_handoff_block(&server->wait);
	if (PRIORITY_INHERITS && sched_priority(server->wait.thread) != server->record.base) {
		sched_set_blocked_priority(server->wait.thread, server->record.base);
	}
	return IPC_BLOCKED;
}

/* Ends an operation that has begun with the call's leases in its flight. */
static ALWAYS_INLINE int launch(sched_key_t key, struct sync_ipc_endpoint *ep,
				struct sync_ipc_async *async, k_timeout_t timeout, int result)
{
	struct z_sync_ipc_flight *flight = &async->flight;
	struct sched_hint hint = {0};

	if (async->priority < K_HIGHEST_THREAD_PRIO ||
	    async->priority > K_LOWEST_APPLICATION_THREAD_PRIO) {
		result = -EINVAL;
	}
	ipc_begin_terms(&flight->terms, timeout);
	flight->terms.complete = complete;
	flight->terms.priority = async->priority;
	if (result == 0 && flight->leases.count > 0) {
		flight->terms.leases = &flight->leases;
		result = z_sync_ipc_leases_resolve(&flight->leases);
	}
	if (result == 0) {
		ipc_begin_request(&flight->request, IPC_QUEUED_CALL, NULL, &async->msg,
				  &flight->terms);
		if (!fast_submit(ep, &flight->request)) {
			result = z_sync_ipc_submit(ep, &flight->request,
						   ipc_may_wait(&flight->terms), &hint);
		}
	}
	sys_dlist_append(&flights, &flight->node);
	if (result < 0) {
		give_back(async, result);
		return ipc_leave(key, result);
	}
	async->result = -EINPROGRESS;
	IF_ENABLED(CONFIG_USERSPACE, (flight->original->result = -EINPROGRESS;))
	if (k_is_pre_kernel()) {
		return ipc_leave(key, 0);
	}
	if (hint.partner != NULL) {
		/* The submitter goes on, so it has no turn to hand over. */
		z_handoff_queue(hint.partner);
		hint.partner = NULL;
	}
	z_handoff_swap(key, &hint);
	return 0;
}

int z_impl_sync_ipc_submit(struct sync_ipc_endpoint *ep, struct sync_ipc_async *async,
			   const struct sync_ipc_lease *leases, size_t count, k_timeout_t timeout)
{
	sched_key_t key;

	IPC_TRACE(SUBMIT, ep, async->msg.words[0]);
	key = ipc_enter();
	if (async->result == -EINPROGRESS) {
		return ipc_leave(key, -EBUSY);
	}
#ifdef CONFIG_USERSPACE
	async->flight.original = async;
	async->flight.terms.owner = NULL;
#endif
	async->flight.leases.count = 0;
	return launch(key, ep, async, timeout,
		      count > 0 ? z_sync_ipc_leases_take(&async->flight.leases, leases, count, NULL)
				: 0);
}

static struct sync_ipc_async *find(const struct sync_ipc_async *original)
{
	struct sync_ipc_async *async;

	SYS_DLIST_FOR_EACH_CONTAINER(&flights, async, flight.node) {
		if (original_of(async) == original) {
			return async;
		}
	}
	return NULL;
}

static struct k_thread *user_of(const struct sync_ipc_async *async)
{
	return COND_CODE_1(CONFIG_USERSPACE, (async->flight.terms.owner), (NULL));
}

/* `user` is NULL in supervisor mode. */
static int cancel(const struct sync_ipc_async *original, const struct k_thread *user)
{
	sched_key_t key = z_handoff_enter_steps();
	struct sync_ipc_async *async = find(original);
	int error = -EALREADY;

	if (async != NULL && (user == NULL || user == user_of(async))) {
		struct z_sync_ipc_wait *wait = &async->flight.request.wait;

		if (z_sync_ipc_pins_defer(wait, -ECONNABORTED)) {
			error = -EINPROGRESS;
		} else if (wait->state != IPC_FAILED) {
			z_sync_ipc_complete(wait, ipc_is_held(wait) ? -ECONNABORTED : -ECANCELED,
					    NULL);
			error = 0;
		}
	}
	z_handoff_leave_steps(key);
	return error;
}

int z_impl_sync_ipc_cancel(struct sync_ipc_async *async)
{
	return cancel(async, NULL);
}

static bool goes_with(const struct sync_ipc_async *async, const struct k_thread *thread)
{
	const struct z_sync_ipc_leases *table = &async->flight.leases;
	bool goes = user_of(async) == thread || ipc_is_on_stack(thread, async) ||
		    ipc_is_on_stack(thread, async->completion.work) ||
		    (async->msg.tx_len > 0 && ipc_is_on_stack(thread, async->msg.tx_buf)) ||
		    (async->msg.rx_size > 0 && ipc_is_on_stack(thread, async->msg.rx_buf));

	/* One that was passed on ends with the call that it came from. */
	for (size_t i = 0; i < table->count; i++) {
		goes = goes || (!ipc_is_passed_on(&table->lease[i]) &&
				ipc_is_on_stack(thread, table->lease[i].buf));
	}
	return goes;
}

void z_sync_ipc_async_death(struct k_thread *thread)
{
	struct sync_ipc_async *async;
	struct sync_ipc_async *next;

	SYS_DLIST_FOR_EACH_CONTAINER_SAFE(&flights, async, next, flight.node)
	{
		if (goes_with(async, thread)) {
			ipc_retract(&async->flight.request.wait);
			give_back(async, -ECONNABORTED);
		}
	}
}

#ifdef CONFIG_USERSPACE

#ifdef CONFIG_POLL
/* A signal that was allocated may have been freed since. */
static void raise_user_signal(const struct z_sync_ipc_completion *self,
			      struct sync_ipc_async *async, int result)
{
	const struct k_object *object = k_object_find(self->signal);

	if (object != NULL && object->type == K_OBJ_POLL_SIGNAL) {
		raise_signal(self, async, result);
	}
}
#endif

static int verify_completion(struct z_sync_ipc_completion *completion)
{
#ifdef CONFIG_POLL
	if (completion->run == raise_signal) {
		K_OOPS(K_SYSCALL_OBJ(completion->signal, K_OBJ_POLL_SIGNAL));
		completion->run = raise_user_signal;
		return 0;
	}
#endif
	return completion->run == NULL ? 0 : -EPERM;
}

static struct sync_ipc_async *spare_mirror(void)
{
	static struct sync_ipc_async pool[CONFIG_SYNC_IPC_MAX_USER_ASYNC];

	ARRAY_FOR_EACH_PTR(pool, mirror) {
		if (mirror->result != -EINPROGRESS) {
			return mirror;
		}
	}
	return NULL;
}

static inline int z_vrfy_sync_ipc_submit(struct sync_ipc_endpoint *ep, struct sync_ipc_async *async,
					 const struct sync_ipc_lease *leases, size_t count,
					 k_timeout_t timeout)
{
	struct z_sync_ipc_completion completion;
	struct z_sync_ipc_leases table;
	struct sync_ipc_async *mirror;
	struct sync_ipc_msg msg;
	sched_key_t key;
	int priority;
	int error;

	VERIFY_RIGHT(sync_ipc_endpoint, ep, call_right);
	VERIFY_ARRAY(async, 1, true);
	msg = async->msg;
	priority = async->priority;
	completion = async->completion;
	compiler_barrier();
	verify_tx_buffer(&msg);
	verify_rx_buffer(&msg);
	error = z_sync_ipc_leases_verify(&table, leases, count);
	if (error == 0) {
		error = verify_completion(&completion);
	}

	IPC_TRACE(SUBMIT, ep, msg.words[0]);
	key = ipc_enter();
	if (find(async) != NULL) {
		return ipc_leave(key, -EBUSY);
	}
	mirror = spare_mirror();
	if (error != 0 || mirror == NULL) {
		async->result = error = error != 0 ? error : -ENOMEM;
		return ipc_leave(key, error);
	}
	mirror->msg = msg;
	mirror->priority = MAX(priority, k_thread_priority_get(sched_current()));
	mirror->completion = completion;
	mirror->flight.leases = table;
	mirror->flight.original = async;
	mirror->flight.terms.owner = sched_current();
	return launch(key, ep, mirror, timeout, 0);
}
#include <zephyr/syscalls/sync_ipc_submit_mrsh.c>

static inline int z_vrfy_sync_ipc_cancel(struct sync_ipc_async *async)
{
	return cancel(async, sched_current());
}
#include <zephyr/syscalls/sync_ipc_cancel_mrsh.c>

#endif /* CONFIG_USERSPACE */
