"""Spare workers make the coming trials of saturation searches ahead of their turn.

A search is a walk down a binary tree. A trial is named by the verdicts that lead to it: "AAR" is the one
after two accepted loads and a refused one. The model alone knows the loads.
"""

import heapq
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cowsim.campaign import plan_runs, run_campaign, write_jobs
from cowsim.campaign.locking import CACHE
from cowsim.campaign.processes import available_cores
from cowsim.campaign.store import Store
from cowsim.cluster.experiment import Experiment, read_run
from cowsim.errors import CowsimError
from cowsim.files import write_text
from cowsim.heartbeat import doing
from cowsim.ini.description import RunDescription
from cowsim.ini.writing import ini_text

# While a search doubles or halves its load, the next verdict is more often the same again.
_CHANCE_OF_THE_SAME = 0.75


def likeliest_trials(verdicts: str, count: int) -> list[str]:
    """The next trial, and those after it that are most likely to be needed."""
    trials: list[str] = []
    frontier = [(-1.0, verdicts)]
    while len(trials) < count:
        weight, trial = heapq.heappop(frontier)
        trials.append(trial)
        for verdict in "AR":
            same = _CHANCE_OF_THE_SAME if verdict in trial else 1 - _CHANCE_OF_THE_SAME
            heapq.heappush(frontier, (weight * (same if len(set(trial)) == 1 else 0.5), trial + verdict))
    return trials


def _after(verdicts: str, run: RunDescription, monitor: str | None = None) -> RunDescription:
    own = {"*.monitor.verdicts": verdicts or None, **({"*.monitor.typename": monitor} if monitor else {})}
    return replace(run, measurement={**run.measurement, **own})


@dataclass
class _Search:
    run: RunDescription
    verdicts: str = ""
    is_open: bool = True  # whether more of its trials can be made ahead
    notes: Path | None = None  # its verdicts, for a later command with any number of workers

    def recall(self, bench: Experiment, scratch: Path) -> None:
        try:
            (planned,) = plan_runs(write_jobs(scratch / "search.ini", {"Search": self.run}), bench.kernel)
            key = planned.prepare().task.key
        except CowsimError:  # the search itself will say why
            self.is_open = False
            return
        results = bench.folder / "results"
        self.notes = results / CACHE / f"{key}.verdicts"
        self.is_open = not Store(results).holds(key)
        with suppress(OSError, UnicodeError):
            if self.is_open and (noted := re.fullmatch(r"([AR]*) (open|closed)\n", self.notes.read_text())):
                self.verdicts, self.is_open = noted[1], noted[2] == "open"

    def follow(self, trials: dict[str, dict[str, float]]) -> None:
        """If a trial fails, deadlocks or may depend on earlier ones, the search must make all of them."""
        while self.is_open and self.verdicts in trials:
            scalars = trials[self.verdicts]
            # The count differs if a user's pattern has replaced the verdicts.
            if scalars.get("standsAlone") and scalars["trials"] == len(self.verdicts) + 1:
                self.verdicts += "A" if scalars["trialAccepted"] else "R"
                self.is_open = not scalars["lastTrial"]
            else:
                self.verdicts, self.is_open = "", False
        if self.notes:
            self.notes.parent.mkdir(parents=True, exist_ok=True)
            write_text(self.notes, f"{self.verdicts} {'open' if self.is_open else 'closed'}\n")


def _runs_at_once(workers: int | None, scheduler: str | None) -> int:
    if not scheduler:
        # More processes than cores would only take time from the trial that is needed.
        return min(workers or available_cores(), available_cores())
    from cowsim.campaign.remote import threads_of

    return threads_of(scheduler)


def _make_round(
    bench: Experiment, searches: Sequence[_Search], slots: int, workers: int | None, scheduler: str | None
) -> None:
    behind_first = sorted(searches, key=lambda search: len(search.verdicts))
    shares = [len(range(place, slots, len(searches))) for place in range(len(searches))]
    trials = [
        (search, {f"Search{place}{trial}": trial for trial in likeliest_trials(search.verdicts, share)})
        for place, (search, share) in enumerate(zip(behind_first, shares, strict=True))
    ]
    runs = {
        name: _after(trial, search.run, "SearchTrial")
        for search, named in trials
        for name, trial in named.items()
    }
    with tempfile.TemporaryDirectory(prefix="cowsim-") as name:
        folder = Path(name).resolve()
        jobs = write_jobs(folder / "trials.ini", runs)
        campaign = run_campaign(jobs, folder / "results", bench.kernel, workers, scheduler, progress=False)
        failed = {failure.job.config for failure in campaign.failures}  # as those past a search's end do
        files = zip((name for name in runs if name not in failed), campaign.files, strict=True)
        scalars = {name: read_run(file).scalars_of("monitor") for name, file in files}
    for search, named in trials:
        search.follow({trial: scalars.get(name, {}) for name, trial in named.items()})


def with_trials_made(
    bench: Experiment, runs: Sequence[RunDescription], workers: int | None, scheduler: str | None
) -> list[RunDescription]:
    """These searches, each with the verdicts that were found ahead. They give the same answers as without.

    Nothing is run unless there are two workers for each search: fewer would not make up for the set-up
    that each trial then repeats.
    """
    names = [ini_text({"Search": run}) for run in runs]
    searches = {name: _Search(run) for name, run in zip(names, runs, strict=True)}
    slots = _runs_at_once(workers, scheduler)
    has_room = slots >= 2 * len(searches)
    if not (has_room or any((bench.folder / "results" / CACHE).glob("*.verdicts"))):
        return list(runs)

    def describe() -> str:
        return f"{sum(len(each.verdicts) for each in searches.values())} trials of {len(searches)} searches"

    with doing(describe), tempfile.TemporaryDirectory(prefix="cowsim-") as scratch:
        for search in searches.values():
            search.recall(bench, Path(scratch).resolve())
        while has_room and (unfinished := [search for search in searches.values() if search.is_open]):
            _make_round(bench, unfinished, slots, workers, scheduler)
    return [
        each.run if each.is_open else _after(each.verdicts, each.run)
        for each in map(searches.__getitem__, names)
    ]
