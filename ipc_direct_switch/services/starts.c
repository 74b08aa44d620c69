/* SPDX-License-Identifier: Apache-2.0 */

/* The service behind an endpoint, and whether the boot has started it. */

#include <handoff/sync_ipc_service.h>

#include "services.h"

static const struct z_sync_ipc_service *service_at(const struct sync_ipc_endpoint *ep)
{
	STRUCT_SECTION_FOREACH(z_sync_ipc_service, service) {
		if (service->ep == ep) {
			return service;
		}
	}
	return NULL;
}

k_tid_t sync_ipc_service_thread(const struct sync_ipc_endpoint *ep)
{
	const struct z_sync_ipc_service *service = service_at(ep);

	return service != NULL ? service->thread : NULL;
}

struct k_thread *z_sync_ipc_starter(const struct sync_ipc_endpoint *ep)
{
	const struct z_sync_ipc_service *service = service_at(ep);

	return service != NULL && service->state->phase == 0 ? sched_boot_thread() : NULL;
}

bool z_sync_ipc_is_restarting(const struct sync_ipc_endpoint *ep)
{
	const struct z_sync_ipc_service *service = service_at(ep);

	return service != NULL && service->state->phase != 0;
}
