"""A study's runs on a Dask cluster."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from clew.engine.sharing.clusters import connected
from clew.engine.sharing.shipping import packer
from clew.errors import InputError
from clew.study import worker
from clew.study.plan import Job
from clew.study.records import Record
from clew.study.subjects.users import UserProblem
from clew.user_files import load_class


def on_cluster(jobs: list[Job], cluster: Any, workers: int | None) -> Generator[Record, None, None]:
    """Each record as its run ends. Dask runs a lost worker's job again, and gives up on one that keeps killing them."""
    if not jobs:
        return
    with connected(cluster, workers) as client:
        from distributed import KilledWorker, as_completed

        subject = jobs[0].subject
        if isinstance(subject, UserProblem):
            subject = replace(subject, maker=load_class(subject.target))
        with packer() as pack:
            parcels = [pack(replace(job, subject=subject)) for job in jobs]
        futures = dict(zip(client.map(_perform, parcels, pure=False), jobs, strict=True))
        try:
            for future in as_completed(futures, loop=client.loop):
                if future.cancelled():
                    raise InputError("the cluster's scheduler is lost; the same command goes on from here")
                try:
                    yield future.result()
                except KilledWorker:
                    yield worker.failure(futures[future], "every worker that took it died")
        finally:
            if client.status == "running":
                client.cancel(list(futures))


def _perform(parcel: bytes) -> Record:
    import cloudpickle

    return worker.perform(cloudpickle.loads(parcel))
