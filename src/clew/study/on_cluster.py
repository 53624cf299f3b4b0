"""A study's runs on a Dask cluster."""

import json
import time
from collections.abc import Generator
from dataclasses import replace
from typing import Any

from clew.errors import InputError
from clew.problems.users import UserClass
from clew.running.interrupts import Interrupt
from clew.sharing.clusters import connected
from clew.sharing.shipping import Parcel
from clew.study import worker
from clew.study.plan import Job
from clew.study.records import Record

PAUSE = 0.02


def on_cluster(jobs: list[Job], cluster: Any, workers: int | None) -> Generator[Record, None, None]:
    """Each record as its run ends. Dask runs a lost worker's job again, and gives up on one that keeps killing them."""
    if not jobs:
        return
    with Interrupt(also_terminate=True) as interrupt, connected(cluster, workers) as client:
        from distributed import KilledWorker, as_completed

        kind = jobs[0].kind
        if isinstance(kind, UserClass):
            kind = kind.with_its_class()
        parcels = [Parcel.of(replace(job, kind=kind)).data for job in jobs]
        labels = [json.dumps(job.labels) for job in jobs]
        futures = dict(zip(client.map(_perform, labels, parcels, pure=False), jobs, strict=True))
        ended = as_completed(futures, loop=client.loop)
        try:
            while not ended.is_empty():
                if interrupt.requested:
                    raise KeyboardInterrupt
                if not ended.has_ready():
                    time.sleep(PAUSE)
                    continue
                if (future := next(ended)).cancelled():
                    raise InputError("the cluster's scheduler is lost; the same command goes on from here")
                try:
                    yield json.loads(future.result())
                except KilledWorker:
                    yield worker.failure(futures[future].labels, "every worker that took it died")
        finally:
            if client.status == "running":
                client.cancel(list(futures))


def _perform(labels: str, parcel: bytes) -> str:
    """Only text and bytes pass through Dask, which would wait for ever on a value that it can't unpickle."""
    return json.dumps(worker.perform_packed(json.loads(labels), parcel), default=float)
