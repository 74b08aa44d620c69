"""What it costs to put a driver behind a service."""

from ..data import Data
from ..parts import Result, Table, relative

TITLE = "Services"
INTRO = "What [a service](services.md) adds to a driver, under `ds_lq_product`."

CONFIG = "service_costs.product"
PAGE_READS = {
    "driver": "4 KB from the driver itself",
    "pinned": "through a service that pins the lease",
    "copied": "through a service that copies",
}
ASYNCHRONOUS = {
    "sync_ipc": "an asynchronous call",
    "work_and_msgq": "a `k_work` and a `k_msgq`",
}


def costs(data: Data) -> Result:
    reads = {way: data.value(CONFIG, f"page_read.{way}") for way in PAGE_READS}
    calls = {way: data.value(CONFIG, f"asynchronous_call.{way}") for way in ASYNCHRONOUS}
    rows = [(PAGE_READS[way], cost) for way, cost in reads.items()]
    rows += [(ASYNCHRONOUS[way], cost) for way, cost in calls.items()]
    return Result(
        method="Each is one request and its answer.",
        panels=[],
        tables=[Table(["request", data.unit], rows)],
        paper="",
        finding=(
            f"In {data.unit}, a pinned read takes {relative(reads['pinned'], reads['driver'])} the "
            f"driver's own, and a copied one {relative(reads['copied'], reads['driver'])} it. An "
            f"asynchronous call takes {relative(*calls.values())} a work item with a queue."
        ),
    )


EXPERIMENTS = {"Pages and asynchronous calls": costs}
