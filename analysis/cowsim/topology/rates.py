"""Link rates: InfiniBand's names for them, and numbers with a unit."""

import math
import re
from typing import NamedTuple

SLOWEST_GBPS, FASTEST_GBPS = 1e-6, 1e6
WIDTHS = (1, 2, 4, 8, 12)
DECIMAL = r"(?:\d{1,24}(?:\.\d{0,24})?|\.\d{1,24})(?:[eE][+-]?\d{1,3})?"


class Lane(NamedTuple):
    """In Gb/s. The data rate is what the encoding leaves of the signalling rate."""

    signalling: float
    data: float


LANES = {
    "SDR": Lane(2.5, 2),
    "DDR": Lane(5, 4),
    "QDR": Lane(10, 8),
    "FDR10": Lane(10.3125, 10),
    "FDR": Lane(14.0625, 14.0625 * 64 / 66),
    "EDR": Lane(25.78125, 25),
    "HDR": Lane(53.125, 50),
    "NDR": Lane(106.25, 100),
    "XDR": Lane(212.5, 200),
}

_HALF_WIDTH_NAMES = {"HDR100": "2xHDR", "NDR200": "2xNDR", "XDR400": "2xXDR"}
_NAMED = re.compile(rf"(?:(\d{{1,2}}) ?X ?)?({'|'.join(LANES)})", re.ASCII)
# A capital B would be bytes.
_NUMBER = re.compile(rf"({DECIMAL}) ?(?:([kKmMgGtT]?)(?:bps|b/s|bit/s|BPS)|G)?", re.ASCII)
_POWERS = {None: 0, "": -9, "k": -6, "m": -3, "g": 0, "t": 3}


class Rate(NamedTuple):
    gbps: float = 0
    """The data rate, after encoding; 0 where it is not known."""
    name: str = ""


def named_rate(width: int, speed: str) -> Rate:
    return Rate(float(width * LANES[speed].data), f"{width}x{speed}")


def parse_rate(text: str) -> Rate:
    """From "4xHDR", "HDR" (four lanes), "100Gbps" or a number of Gb/s. Raises ValueError."""
    word = text.strip()
    named = _NAMED.fullmatch(_HALF_WIDTH_NAMES.get(word.upper(), word).upper())
    if named and int(named[1] or 4) in WIDTHS:
        return named_rate(int(named[1] or 4), named[2])
    gbps = math.nan
    if number := _NUMBER.fullmatch(word):
        from decimal import Decimal  # most commands parse no rate

        gbps = float(Decimal(number[1]).scaleb(_POWERS[number[2] and number[2].lower()]))
    if not SLOWEST_GBPS <= gbps <= FASTEST_GBPS:
        raise ValueError(
            f"a rate is a number of Gb/s from {SLOWEST_GBPS:g} to {FASTEST_GBPS:g}, "
            f"or a name from SDR to XDR such as 4xHDR, not {text[:40]!r}"
        )
    return Rate(gbps)


def speed_of_lane(gbps: float) -> str | None:
    """The speed for which tools print this figure: its signalling rate, or that rounded down."""
    for speed, lane in LANES.items():
        if abs(gbps - lane.signalling) < 0.01 or (lane.data > 10 and gbps == math.ceil(lane.data)):
            return speed
    return None
