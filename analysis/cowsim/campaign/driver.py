"""Takes each run through three steps: prepare it, simulate it unless its results are stored, publish it."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cowsim.campaign.processes import LocalPool, available_cores
from cowsim.campaign.progress import start_progress
from cowsim.campaign.records import Campaign, Failure, Job
from cowsim.campaign.resultdir import writing_into
from cowsim.campaign.store import Store, result_names, still_holds
from cowsim.campaign.tasks import PlannedRun, Prepared, Task
from cowsim.errors import CowsimError, DeadlockError, InputError
from cowsim.heartbeat import doing
from cowsim.kernels import Kernel
from cowsim.ned.library import environment_ned_path

if TYPE_CHECKING:
    from cowsim.campaign.remote import RemotePool

_ATTEMPTS = 3  # for a run whose local worker is lost
_SECONDS_BETWEEN_CHECKS = 2


def plan_runs(
    jobs: Iterable[Job], kernel: Kernel, libraries: Sequence[Path] = (), ned_path: Sequence[Path] = ()
) -> list[PlannedRun]:
    for folder in ned_path:
        if not Path(folder).is_dir():
            raise InputError("this part of the NED path is not a folder", folder)
    folders = [Path(folder).resolve() for folder in (*ned_path, *environment_ned_path())]
    if Kernel(kernel) is Kernel.OMNETPP:
        from cowsim.campaign.omnetpp import plan
    else:
        from cowsim.campaign.embedded import plan
    return [run for job in jobs for run in plan(job, list(map(Path, libraries)), folders)]


def _prepare(run: PlannedRun, store: Store) -> tuple[Prepared, bool, float]:
    start = time.thread_time()
    with doing(lambda: "resolving the network"):
        prepared = run.prepare()
    seconds = time.thread_time() - start
    return prepared, store.holds(prepared.task.key), seconds


def _superseded(
    store: Store, runs: Sequence[PlannedRun], plan: Callable[[list[Job]], list[PlannedRun]]
) -> dict[Path, list[str]]:
    """The earlier files of these configurations, but for those that a filter passes over and that hold."""
    names = result_names(runs)
    earlier = store.earlier_files(runs, names)
    others = earlier.keys() - set(names)
    if others and any(each.job.run_filter for each in runs):
        jobs = (replace(each.job, run_filter="", overrides=tuple(each.job.overrides)) for each in runs)
        whole = plan(list(dict.fromkeys(jobs)))
        for name, planned in zip(result_names(whole), whole, strict=True):
            if name in others and still_holds(earlier[name], name, planned):
                del earlier[name]
    return earlier


def _told(error: BaseException) -> CowsimError:
    if isinstance(error, CowsimError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return CowsimError(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    return CowsimError(f"{type(error).__name__}: {error}")


@dataclass
class _Simulation:
    """A task under way, and the runs that wait for it, each with its header."""

    task: Task
    waiting: list[tuple[int, Sequence[str] | None]] = field(default_factory=list)


class _Driver:
    def __init__(
        self,
        runs: Sequence[PlannedRun],
        superseded: dict[Path, list[str]],
        store: Store,
        local: LocalPool,
        remote: "RemotePool | None",
    ) -> None:
        self.runs = runs
        self.names = result_names(runs)
        self.superseded = superseded
        self.unmarked = list(superseded)
        self.store = store
        self.local = local
        self.remote = remote
        self.campaign = Campaign()
        self.on_finished: Callable[[], None] = lambda: None
        self.unprepared = deque(range(len(runs)))
        self.preparing: dict[Future[tuple[Prepared, bool, float]], int] = {}
        self.simulating: dict[Future[Any], _Simulation] = {}
        self.under_way: dict[str, _Simulation] = {}
        self.simulated: set[str] = set()
        self.attempts: Counter[int] = Counter()
        self.errors: dict[int, CowsimError] = {}
        self.deadlocks: dict[int, CowsimError] = {}
        self.warnings: dict[int, Sequence[str]] = {}

    def has_room(self) -> bool:
        """Few runs are prepared ahead, so that memory does not grow with the campaign."""
        busy = len(self.preparing) + len(self.simulating)
        if self.remote:
            return busy < self.remote.size
        return busy < 2 * self.local.size - 1

    def describe(self) -> str:
        done = self.campaign.simulated + self.campaign.reused + len(self.errors)
        count = f"runs {done}/{len(self.runs)}"
        return f"{count} ({inside})" if (inside := self.store.progress()) else count

    def run(self) -> Campaign:
        next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
        while self.unprepared or self.preparing or self.simulating:
            while self.unprepared and self.has_room():
                index = self.unprepared.popleft()
                self.preparing[self.local.submit(_prepare, self.runs[index], self.store)] = index
            futures: list[Future[Any]] = [*self.simulating, *self.preparing]
            wait(futures, _SECONDS_BETWEEN_CHECKS, FIRST_COMPLETED)
            if self.remote and (time.monotonic() > next_check or any(map(Future.cancelled, futures))):
                next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
                self.remote.count_threads()
            for future in [future for future in futures if future.done()]:
                if future in self.preparing:
                    self.prepared(self.preparing.pop(future), future)
                else:
                    self.finished(self.simulating.pop(future), future)
        return self.report()

    def prepared(self, index: int, future: Future[tuple[Prepared, bool, float]]) -> None:
        try:
            prepared, stored, seconds = future.result()
            self.campaign.timing.resolving += seconds
            self.warnings[index] = prepared.warnings
            task = prepared.task
            if task.key not in self.under_way:
                if stored or task.key in self.simulated:
                    self.publish(index, task, prepared.header, is_new=False)
                    return
                started = (
                    self.remote.submit(task) if self.remote else self.local.submit(self.store.simulate, task)
                )
                self.under_way[task.key] = self.simulating[started] = _Simulation(task)
            self.under_way[task.key].waiting.append((index, prepared.header))
        except Exception as error:
            self.fail(index, error)

    def finished(self, simulation: _Simulation, future: Future[Any]) -> None:
        task = simulation.task
        del self.under_way[task.key]
        try:
            bundle = future.result()
            if self.remote:
                self.store.keep(task.key, bundle)
        except Exception as error:
            for index, _ in simulation.waiting:
                self.fail(index, error)
            return
        self.simulated.add(task.key)
        for position, (index, header) in enumerate(simulation.waiting):
            self.publish(index, task, header, is_new=position == 0)

    def publish(self, index: int, task: Task, header: Sequence[str] | None, is_new: bool) -> None:
        try:
            # Before the first new file, so that not even a kill leaves old and new results mixed.
            while self.unmarked:
                self.store.mark_outdated(self.unmarked[-1], self.superseded[self.unmarked[-1]])
                self.unmarked.pop()
            outcome = self.store.publish(self.runs[index].run, self.names[index], task, header)
        except (OSError, CowsimError) as error:
            self.fail(index, error)
            return
        if is_new:
            self.campaign.simulated += 1
            self.campaign.timing.routing += outcome.setup_seconds
            self.campaign.timing.simulating += outcome.simulate_seconds
        else:
            self.campaign.reused += 1
        if outcome.deadlock:
            self.deadlocks[index] = DeadlockError(outcome.deadlock)
        self.warnings[index] = [*self.warnings[index], *outcome.warnings]
        self.on_finished()

    def fail(self, index: int, error: Exception) -> None:
        self.attempts[index] += 1
        if isinstance(error, BrokenExecutor) and self.attempts[index] < _ATTEMPTS:
            self.unprepared.append(index)
        else:
            self.errors[index] = _told(error)
            self.on_finished()

    def report(self) -> Campaign:
        def failures(errors: dict[int, CowsimError]) -> list[Failure]:
            faults = ((self.runs[index], errors[index]) for index in sorted(errors))
            return [Failure(each.job, each.run.number, each.label, error) for each, error in faults]

        campaign = self.campaign
        campaign.files = [
            self.store.out / name for index, name in enumerate(self.names) if index not in self.errors
        ]
        if campaign.files:
            left = {self.store.out / name for name in self.superseded} - set(campaign.files)
            campaign.outdated = sorted(left)
        campaign.failures = failures(self.errors)
        campaign.deadlocks = failures(self.deadlocks)
        campaign.warnings = list(
            dict.fromkeys(text for index in sorted(self.warnings) for text in self.warnings[index])
        )
        return campaign


def run_campaign(
    jobs: Iterable[Job],
    out: Path,
    kernel: Kernel = Kernel.EMBEDDED,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    libraries: Sequence[Path] = (),
    ned_path: Sequence[Path] = (),
) -> Campaign:
    """Leaves the result files of the jobs' runs in `out`, simulating only what is not stored there.

    A failed run does not stop the others: see `Campaign.failures` and `Campaign.check`. Where other
    commands may use the folder, call this and read the results inside `holding(out)`.
    """
    if workers is not None and workers < 1:
        raise InputError(f"-j: {workers} is not a number of runs at once; leave it out for all cores")
    start = time.perf_counter()
    runs = plan_runs([writing_into(Path(out), job) for job in jobs], kernel, libraries, ned_path)
    store = Store(Path(out))
    with ExitStack() as stack:
        stack.enter_context(store.opened())
        local = stack.enter_context(closing(LocalPool(max(1, min(workers or available_cores(), len(runs))))))
        remote = None
        if scheduler:
            from cowsim.campaign.remote import RemotePool

            remote = stack.enter_context(closing(RemotePool(scheduler)))
        superseded = _superseded(store, runs, lambda whole: plan_runs(whole, kernel, libraries, ned_path))
        driver = _Driver(runs, superseded, store, local, remote)
        if progress:
            driver.on_finished = stack.enter_context(closing(start_progress(len(runs)))).advance
        stack.enter_context(doing(driver.describe))
        campaign = driver.run()
    campaign.timing.elapsed = time.perf_counter() - start
    return campaign
