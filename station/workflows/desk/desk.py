"""The jobs under way, and the one thread that owns each device."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Self

from drivers.errors import DriverError
from station.errors import ConflictError, NotFoundError, StationError
from station.workflows.desk.deal.run_job import DealingJob
from station.workflows.desk.deal.runs import DealingRun, unfinished_runs
from station.workflows.desk.equipment import Equipment
from station.workflows.desk.job import Job
from station.workflows.state.club import Club

_JOBS_KEPT = 30
_STOPPING_SECONDS = 10


class Desk:
    """Starts, finds and stops jobs. It is safe to share between threads, and leaving it stops every job."""

    def __init__(self, club: Club, config: Path | None = None) -> None:
        self._club, self._config = club, config
        self.equip: Callable[[Job, Equipment], Equipment] = lambda _job, equipment: equipment
        """May replace a job's devices, as the demonstration does with the camera."""
        self._jobs: dict[str, Job] = {}
        self._owners: dict[str, Owner] = {}
        self._starting = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for job in list(self._jobs.values()):
            self.stop(job)

    def start(self, job: Job) -> None:
        """Open a job's device and set it going.

        Raises `StationError` or `DriverError`, having stored nothing, if the device or the job cannot be had.
        """
        with self._starting:
            self._refuse_rivals(job)
            if device := job.means.device:
                self._owners[device] = Owner(job, self.equip(job, Equipment.load(self._config)))
            else:
                job.begin()
            self._jobs[job.id] = job
            idle = [old for old in self._jobs.values() if not self._is_working(old)]
            for old in sorted(idle, key=lambda old: not old.over)[:-_JOBS_KEPT]:
                self._jobs.pop(old.id).stop()

    def stop(self, job: Job) -> None:
        """End a job, and wait until its device is free."""
        job.stop()
        for owner in list(self._owners.values()):
            if owner.job is job:
                owner.join()

    def job(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise NotFoundError("That job has ended. Whatever it recorded is safe.")

    @property
    def jobs(self) -> list[Job]:
        """The jobs that can be in another's way: those that hold a device or are dealing."""
        jobs = list(self._jobs.values())
        return [
            job for job in jobs if not job.finished and (isinstance(job, DealingJob) or self._is_working(job))
        ]

    @property
    def in_use(self) -> dict[str, Job]:
        """The job that holds each device, by the name that `doctor.examine` knows it by."""
        return {device: owner.job for device, owner in list(self._owners.items()) if owner.working}

    def runs_to_resume(self) -> list[DealingRun]:
        """Return the unfinished runs that no job is dealing."""
        taken = {job.run.id for job in self.jobs if isinstance(job, DealingJob)}
        return [run for run in unfinished_runs(self._club) if run.id not in taken]

    def refuse_if_under_way(self, run_id: int) -> None:
        for job in self.jobs:
            if isinstance(job, DealingJob) and job.run.id == run_id:
                raise ConflictError(f"{job.name} is under way. Stop it first.")

    def refuse_if_being_dealt(self, box_id: int) -> None:
        for job in self.jobs:
            if isinstance(job, DealingJob) and box_id in job.run.boxes:
                raise ConflictError(f"That box is being dealt: {job.name}. Stop that first.")

    def _is_working(self, job: Job) -> bool:
        return job in self.in_use.values()

    def _refuse_rivals(self, job: Job) -> None:
        if (device := job.means.device) and (holder := self.in_use.get(device)):
            if not holder.finished:
                raise ConflictError(f"The {device} is in use: {holder.name}. Stop that first.")
            self.stop(holder)
        for other in [other for other in self._jobs.values() if not other.over]:
            if isinstance(job, DealingJob) and isinstance(other, DealingJob) and job.shares_a_box(other):
                if not other.finished:
                    raise ConflictError(f"That box is being dealt already: {other.name}. Stop that first.")
                self.stop(other)


class Owner:
    """The thread that opens a job's device, works it and closes it. Making one raises if it cannot begin.

    One that is `held` does no work until it is released, so that a listener need miss nothing.
    """

    def __init__(self, job: Job, equipment: Equipment, *, held: bool = False) -> None:
        self.job = job
        self._released = threading.Event()
        if not held:
            self.release()
        begun: Future[None] = Future()
        self._thread = threading.Thread(
            target=self._run, args=(equipment, begun), name=job.means, daemon=True
        )
        self._thread.start()
        begun.result()

    @property
    def working(self) -> bool:
        return self._thread.is_alive()

    def release(self) -> None:
        self._released.set()

    def join(self) -> None:
        self._thread.join(_STOPPING_SECONDS)

    def _run(self, equipment: Equipment, begun: Future[None]) -> None:
        try:
            with self.job.connect(equipment) as work:
                self.job.begin()
                begun.set_result(None)
                self._released.wait()
                work()
        except Exception as error:
            if not begun.done():
                begun.set_exception(error)
            elif isinstance(error, StationError | DriverError):
                self.job.stop(str(error))
            else:
                self.job.stop("The station has met a fault of its own. What was recorded is safe.")
                raise
