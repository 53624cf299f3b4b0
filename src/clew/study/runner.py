"""Runs what a study has left, across processes."""

import builtins
import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from multiprocessing.connection import wait
from typing import Any

from clew import errors
from clew.errors import InputError, located, warn
from clew.files import StrPath
from clew.running.interrupts import starting_processes
from clew.sharing.shipping import Parcel, Unsendable, described
from clew.study import resuming, worker
from clew.study.on_cluster import on_cluster
from clew.study.plan import Job, Study
from clew.study.records import Record, appending, place

Progress = Callable[[int, int, Record | None], object]


def run(
    study: Study,
    results: StrPath,
    *,
    workers: int | None = None,
    cluster: Any = None,
    retry_failed: bool = False,
    progress: Progress | None = None,
) -> list[Record]:
    """Carry out a study, appending a record to the results file as each run ends.

    Runs that the file already has are skipped, so calling this again resumes an interrupted study. A run that raises an
    exception is recorded with the status "failed", and the rest go on.

    Args:
        study: The `Study` to carry out.
        results: The path of the results file, in JSON Lines format. It is created if necessary.
        workers: The number of new processes to share the runs among. A script that gives it must make this call under
            `if __name__ == "__main__"`. By default the runs take place in this process.
        cluster: Send the runs to a Dask cluster instead, given as a scheduler's address, a `Client`, or "local".
        retry_failed: Whether to repeat the runs that are recorded as failed.
        progress: A function that is called as `progress(done, total, record)` after each run, with that run's record.
            It is also called once at the start, with `None` as the record.

    Returns:
        The records of all the study's runs, as dicts, including those that the file already had.

    Raises:
        InputError: If the file holds results that can't be mixed with this study's, such as those of another budget.
        KeyboardInterrupt: On Ctrl-C. The runs under way are dropped, and the finished ones stay in the file.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers must be 1 or more, not {workers}")
    jobs = study.jobs()
    report = progress or (lambda *_: None)
    warned: set[str] = set()
    with appending(results) as (earlier, append):
        jobs = resuming.under_earlier_names(jobs, earlier, study)
        with located(os.fspath(results)):
            resuming.check_same_study(earlier, jobs, study)
        labels = {place(job.labels): job.labels for job in jobs}
        records = {}
        for previous in earlier:
            if (now := labels.get(place(previous))) and not resuming.is_to_be_run_again(previous, now, retry_failed):
                if amended := resuming.regrouped(previous, now):
                    append(amended)
                records[place(previous)] = amended or previous
        left = [job for job in jobs if place(job.labels) not in records]
        resuming.warn_of_pooling(records.values(), left, study, os.fspath(results))
        report(len(jobs) - len(left), len(jobs), None)
        here = _in_processes(left, workers) if workers else _in_this_process(left)
        with closing(here if cluster is None else on_cluster(left, cluster, workers)) as ended:
            for done, record in enumerate(ended, len(jobs) - len(left) + 1):
                cautions = record.pop(worker.WARNINGS, ())
                append(record)
                records[place(record)] = record
                _pass_on(cautions, record["variant"], warned)
                report(done, len(jobs), record)
    return [records[place(job.labels)] for job in jobs]


def _pass_on(cautions: Iterable[tuple[str, str]], variant: str, warned: set[str]) -> None:
    """A run's warnings, under its variant's name and once a study."""
    for category, text in cautions:
        if (message := f"variant {variant}: {text}") not in warned:
            warned.add(message)
            warn(message, getattr(errors, category, None) or getattr(builtins, category, UserWarning), whole=True)


def _in_this_process(jobs: list[Job]) -> Any:
    for job in jobs:
        record = worker.perform(job)
        if record["status"] == "interrupted":
            raise KeyboardInterrupt
        yield record


class _Worker:
    """A process of its own for each worker, so that a crash costs one run and no more."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=worker.serve, args=(theirs,), daemon=True)
        with starting_processes():
            self.process.start()
        theirs.close()
        self.job: Job | None = None

    def send(self, job: Job) -> None:
        import cloudpickle

        try:
            # The user's functions go whole, so that what runs is what was fingerprinted.
            data = Parcel.of(job).data if "code" in job.labels else cloudpickle.dumps(job)
        except Unsendable as error:
            raise InputError(f"variant {job.labels['variant']}: {error}") from None
        except Exception as error:
            raise InputError(f"{job.labels['instance']} can't be sent to another process: {described(error)}") from None
        self.job = job
        self.connection.send((job.labels, data))

    def receive(self) -> Record | None:
        """The record of its job, or None if it has only just started."""
        try:
            return self.connection.recv()  # type: ignore[no-any-return]
        except (EOFError, ConnectionError):
            self.process.join()
        if self.job is None:
            raise RuntimeError('a worker failed to start; call clew.study.run under `if __name__ == "__main__"`')
        return worker.failure(self.job.labels, f"its process died, with exit code {self.process.exitcode}")

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def _in_processes(jobs: list[Job], count: int) -> Any:
    waiting = jobs[::-1]
    workers: list[_Worker] = []
    try:
        while waiting or workers:
            starting = sum(child.job is None for child in workers)
            workers += [_Worker() for _ in range(min(count - len(workers), len(waiting) - starting))]
            for ready in _ready(workers):
                if record := ready.receive():
                    yield record
                if waiting and ready.process.is_alive():
                    ready.send(waiting.pop())
                else:
                    ready.stop()
                    workers.remove(ready)
    finally:
        for child in workers:
            child.stop()


def _ready(workers: list[_Worker]) -> Iterator[_Worker]:
    connections = wait([child.connection for child in workers])
    return iter([child for child in workers if child.connection in connections])
