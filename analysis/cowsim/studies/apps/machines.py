"""The measured machines: their rows, which of those are fitted, and the fits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from cowsim.campaign import Job
from cowsim.paths import SIMULATIONS
from cowsim.results import Results
from cowsim.studies.hosts.comparison import Point
from cowsim.studies.hosts.fitting import Constant, Fit

_FOLDER = SIMULATIONS / "collectives"
_ALGORITHMS = "ring|recursive_doubling|recursive_halving|rabenseifner|pairwise|linear|binomial"
# Beyond this error a row pulls no harder, as some rows contradict the others.
_OUTLIER = 0.1


def _constants(rows: str) -> list[Constant]:
    return [
        Constant("*.subnet.gbps", "", "the rate that a link achieves, in Gb/s", rows),
        Constant("**.transport.latency", "us", "a message's time in both adapters", rows),
        Constant("**.transport.registrationCost", "us", "CPU time to send a large message", rows),
        Constant("**.resources.copyByteCost", "ns", "a byte of a small message, at each end", rows),
        Constant("**.resources.collectiveCost", "us", "each call of a collective", rows),
        Constant("**.resources.reduceByteCost", "ns", "reducing a byte", rows),
    ]


def _robust_misses(points: Sequence[Point]) -> list[float]:
    """Their squares add up to the soft L1 loss of the logarithms."""
    misses = (math.log(point.simulated / point.published) / _OUTLIER for point in points)
    return [math.copysign(math.sqrt(math.hypot(1, miss) - 1), miss) for miss in misses]


@dataclass(frozen=True)
class Machine:
    profile: str
    title: str
    config: str
    fitted_rows: str  # in words
    also_fitted: str  # besides the rings: a query on the rows
    not_fitted: str = ""  # the key of a constant that it does without

    def job(self, quick: bool = False, run_filter: str = "") -> Job:
        return Job(_FOLDER / "omnetpp.ini", f"{self.config}{'Quick' * quick}", run_filter)

    def measured(self) -> pd.DataFrame:
        """The rows whose algorithm is one of ours, which `workload` names."""
        rows = pd.read_csv(_FOLDER / f"{self.profile}_pico.csv")
        rows["family"] = rows["algorithm"].str.extract(f"^({_ALGORITHMS})_(?:ompi|mpich|over)$")
        rows = rows.dropna(subset="family")
        names = (rows["collective"] + ":" + rows["family"]).str.replace("_", "-")
        # Its large sizes take 15 transfers on 32 ranks, not 5.
        rows["workload"] = names.replace("bcast:binomial", "bcast:binomial-at-once")
        rows["fitted"] = (rows["family"] == "ring") | rows.index.isin(rows.query(self.also_fitted).index)
        return rows

    def compared(self, results: Results) -> pd.DataFrame:
        """The measured rows that these runs cover, with `predicted_ns` and `error_percent`."""
        runs = results.runs[results.runs["config"].str.startswith(self.config)]
        times = results.scalars.merge(runs[["run", "nodes", "collective"]], on="run")
        times["total_bytes"] = pd.to_numeric(times["name"].str.extract(r"^callTime\[(\d+)\]$")[0])
        times = times.assign(workload=times["collective"].str.strip('"'), predicted_ns=1e9 * times["value"])
        rows = self.measured().merge(times[["workload", "nodes", "total_bytes", "predicted_ns"]].dropna())
        return rows.assign(error_percent=100 * (rows["predicted_ns"] / rows["median_ns"] - 1))

    def fit(self) -> Fit:
        def points(results: Results) -> list[Point]:
            return [
                Point(
                    f"{row['collective']} {row['algorithm']}, {row['nodes']} nodes, {row['total_bytes']} B",
                    "us",
                    row["median_ns"] / 1e3,
                    row["predicted_ns"] / 1e3,
                    fitted=True,
                )
                for row in self.compared(results).query("fitted").to_dict("records")
            ]

        cases = self.measured().query("fitted")[["nodes", "workload"]].drop_duplicates().to_numpy()
        needed = " || ".join(f'($nodes == {nodes} && $collective == "{name}")' for nodes, name in cases)
        constants = [each for each in _constants(self.fitted_rows) if each.key != self.not_fitted]
        return Fit(
            constants,
            [self.job(run_filter=needed)],
            points,
            _robust_misses,
            poor_percent=200,
            nearly_linear=True,
        )


MARENOSTRUM5 = Machine(
    "marenostrum5",
    "MareNostrum 5",
    "MareNostrum5Collectives",
    "the rings and the binomial bcast",
    "collective == 'bcast'",
)
LUMI = Machine(
    "lumi",
    "LUMI",
    "LumiCollectives",
    "the rings and the runs on 8 nodes",
    "nodes == 8",
    "**.transport.registrationCost",
)
MACHINES = (MARENOSTRUM5, LUMI)
