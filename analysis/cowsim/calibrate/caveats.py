"""What a measurement cannot determine."""

from collections.abc import Sequence

from cowsim.calibrate.fit import MOST_SWITCH_POINTS
from cowsim.netpipe import Row

# Two fitted sizes for each protocol, and as many held out.
SIZES_FOR_ALL_SWITCH_POINTS = 4 * (MOST_SWITCH_POINTS + 1)
# Rendezvous protocols commonly start at sizes up to this.
_LATE_SWITCH_POINT = 256 * 1024
_SMALL_MESSAGE = 64


def shows_link_rate(rows: Sequence[Row]) -> bool:
    """Bytes, and not the fixed costs, make up most of the time of the largest size."""
    return rows[-1].seconds >= 4 * min(row.seconds for row in rows)


def caveats_of(rows: Sequence[Row], sizes: int, windowed: bool) -> dict[str, str]:
    """A sentence for each quantity that is not determined. The rows are those after any warm-up."""
    smallest, largest = rows[0].bytes, rows[-1].bytes
    caveats = {}
    if windowed:
        caveats["latency"] = (
            "the latency. A bandwidth test keeps many messages in flight, so it shows only what each costs "
            "the host; this profile's ping-pong times are too short. Calibrate on osu_latency for them."
        )
    elif smallest > _SMALL_MESSAGE:
        caveats["latency"] = f"the latency of small messages. The sizes start at {smallest} bytes."
    if not shows_link_rate(rows):
        caveats["bandwidth"] = (
            f"the bandwidth. From {smallest} to {largest} bytes the time grows too little to show the link's "
            "rate, so the profile holds for these sizes only. Measure up to several megabytes."
        )
    if sizes < SIZES_FOR_ALL_SWITCH_POINTS:
        caveats["switch points"] = (
            f"the protocol switch points. Finding and checking {MOST_SWITCH_POINTS} takes "
            f"{SIZES_FOR_ALL_SWITCH_POINTS} sizes, and the file has {sizes}."
        )
    elif largest <= _LATE_SWITCH_POINT:
        caveats["switch points"] = f"any protocol switch point above {largest} bytes, where the file ends."
    return caveats
