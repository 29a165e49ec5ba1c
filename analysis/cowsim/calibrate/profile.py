"""The fitted lines as constants of the hosts and the link, in an ini file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cowsim.building.queries import ned_defaults
from cowsim.calibrate.fit import Fit
from cowsim.calibrate.measurement import Measurement
from cowsim.ini.description import (
    IniValue,
    Quantity,
    Remarked,
    RunDescription,
    Verbatim,
)
from cowsim.ini.writing import ini_text
from cowsim.ned.quoting import ned_string
from cowsim.netpipe.profiles import CAVEAT


class Protocol(NamedTuple):
    """The parameters of a CalibratedProtocol, in bytes and seconds."""

    from_size: int
    overhead: float
    byte_time: float


@dataclass(frozen=True)
class Benchmark:
    """How a benchmark's time for a message comes about in the model."""

    cable_delay: float
    window: int | None

    @classmethod
    def of(cls, measurement: Measurement) -> "Benchmark":
        window = int(ned_defaults("cowsim.calibrate.WindowApp")["window"]) if measurement.windowed else None
        return cls(float(ned_defaults("cowsim.hosts.DirectCable")["delay"]), window)

    @property
    def least_fixed(self) -> float:
        """The time of a message that costs the hosts nothing."""
        return 2 * self.cable_delay / self.window if self.window else self.cable_delay

    def protocols(self, fit: Fit) -> list[Protocol]:
        on_hosts = [segment.fixed - self.least_fixed for segment in fit.segments]
        if self.window:
            # A window takes all its sends, the last receive, and both ends of an answer of one byte.
            answer = 2 * on_hosts[0] * self.window / (self.window + 3)
            overheads = [max(time * self.window - answer, 0) / (self.window + 1) for time in on_hosts]
        else:
            overheads = [time / 2 for time in on_hosts]
        pairs = zip(fit.segments, overheads, strict=True)
        return [Protocol(segment.from_size, overhead, segment.byte_time) for segment, overhead in pairs]


def _rounded(number: float, unit: str) -> Verbatim:
    return Verbatim(f"{number:.7g}{unit}")


def profile_text(
    measurement: Measurement, protocols: Sequence[Protocol], link_byte_time: float, caveats: Mapping[str, str]
) -> str:
    rate_origin = "not determined" if "bandwidth" in caveats else "fitted"
    host: dict[str, IniValue] = {
        "*.node[*].transport.typename": "CalibratedStack",
        "**.transport.nic.datarate": Remarked(_rounded(8 / link_byte_time / 1e6, "Mbps"), rate_origin),
        "**.transport.protocols": len(protocols),
    }
    for number, protocol in enumerate(protocols):
        key, start = f"**.transport.protocol[{number}]", Quantity(protocol.from_size, "B")
        host[f"{key}.fromSize"] = Remarked(start, "fitted") if number else start
        host[f"{key}.overhead"] = Remarked(_rounded(protocol.overhead * 1e6, "us"), "fitted")
        host[f"{key}.byteTime"] = Remarked(_rounded(protocol.byte_time * 1e9, "ns"), "fitted")
    largest = Remarked(Quantity(measurement.rows[-1].bytes, "B"), "the largest measured")
    run = RunDescription(
        workload={"*.node[0].app[0].peer": 1, "**.largestSize": largest},
        host=host,
        network="cowsim.networks.NodePair",
    )
    remarks = [f"Fitted by cowsim calibrate to {ned_string(measurement.name)}."]
    remarks += (f"{CAVEAT.removeprefix('# ')}{caveat}" for caveat in caveats.values())
    return ini_text({"General": run}, remarks)
