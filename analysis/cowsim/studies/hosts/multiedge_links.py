"""MultiEdge on links that are unequal, loaded or lossy."""

import pandas as pd

from cowsim.report import Block, Claim, Table
from cowsim.results import Results
from cowsim.studies.hosts.measures import swept, values

_UNEVEN = {"MultiEdgeUnequal": "One at 100 Mb/s", "MultiEdgeLoaded": "Two 60% loaded by others"}
_SCHEDULERS = {"RoundRobinScheduler": "Round robin (Mbit/s)", "DynamicScheduler": "Dynamic (Mbit/s)"}
_LOSSY = "MultiEdgeLossy"
CONFIGS = (*_UNEVEN, _LOSSY)


def scheduling(results: Results) -> list[Block]:
    frame = pd.DataFrame(
        {
            heading: {
                case: values(results, "throughput", config, scheduler=name).mean()
                for config, case in _UNEVEN.items()
            }
            for name, heading in _SCHEDULERS.items()
        }
    )
    unequal, loaded = frame.iloc[:, 1] / frame.iloc[:, 0]
    return [
        Claim(
            "The dynamic scheduler is faster than round robin where links differ in speed or load.",
            bool(min(unequal, loaded) > 1),
            f"It is {unequal:.1f} times as fast on unequal links, and {loaded:.1f} times on loaded ones.",
        ),
        Table(
            frame.map("{:.0f}".format).reset_index(names="Of four 1 Gb/s links"),
            "Round robin goes at the pace of the slowest link. The dynamic scheduler picks the link that "
            "would be done first.",
        ),
    ]


def losses(results: Results) -> list[Block]:
    def outcome(loss: float) -> dict[str, object]:
        def total(name: str) -> int:
            return int(values(results, name, _LOSSY, loss=loss).sum())

        return {
            "Loss rate": f"{loss:.1%}",
            "Mbit/s each way": round(values(results, "throughput", _LOSSY, loss=loss).mean()),
            "Frames lost": total("framesLost"),
            "Frames resent": total("framesResent"),
            "Duplicates discarded": total("duplicateFrames"),
            "Bytes sent": total("bytesSent"),
            "Bytes delivered": total("bytesDelivered"),
            "Out of order": total("misplacedFragments") + total("misorderedMessages"),
        }

    frame = pd.DataFrame(map(outcome, swept(results, _LOSSY, "loss")))
    intact = frame["Bytes sent"].equals(frame["Bytes delivered"]) and not frame["Out of order"].any()
    return [
        Claim(
            "With frames dropped, every byte arrives once and in order.",
            intact,
            f"{frame['Frames lost'].sum():,} frames were lost. Of {frame['Bytes sent'].sum():,} bytes sent, "
            f"{frame['Bytes delivered'].sum():,} were delivered.",
        ),
        Table(frame, "A stream each way on four links, which drop data and acknowledgements alike."),
    ]
