"""What each interconnect is held against: the closed form of its framing, and published figures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """A published figure, or a range of them."""

    low: float
    high: float

    def error_percent(self, value: float) -> float:
        """Against the nearer end; 0 inside."""
        return 100 * (value / min(max(value, self.low), self.high) - 1)

    def __str__(self) -> str:
        return f"{self.low:g}" if self.low == self.high else f"{self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Technology:
    profile: str
    title: str
    config: str
    # The published figures.
    latency_us: Span | None = None
    peak_mbps: Span | None = None
    source: str | None = None


@dataclass(frozen=True)
class Framing:
    """A configuration whose hosts cost nothing, and what its medium carries for a full segment."""

    title: str
    config: str
    line_mbps: float
    payload_bytes: int
    wire_bytes: int
    ack_bytes: int = 0  # where ACKs, one for every two segments, use the same medium

    @property
    def payload_mbps(self) -> float:
        return self.line_mbps * self.payload_bytes / self.wire_bytes

    @property
    def limit_mbps(self) -> float:
        return self.line_mbps * self.payload_bytes / (self.wire_bytes + self.ack_bytes / 2)


def _at(value: float) -> Span:
    return Span(value, value)


_1996 = "Snell, Mikler and Gustafson 1996"
_2002 = "Turner and Chen 2002"
_AMES = "Ames Laboratory's IBM cluster"

TECHNOLOGIES = (
    Technology("ethernet", "Ethernet", "Ethernet", _at(730), Span(6.8, 8.3), _1996),
    Technology("fddi", "FDDI", "Fddi", _at(740), _at(72.6), _1996),
    Technology("atm", "ATM", "Atm", _at(840), _at(52.7), _1996),
    Technology("fast-ethernet", "Fast Ethernet", "FastEthernet", Span(110, 130), _at(90), _AMES),
    Technology("gigabit-ethernet", "Gigabit Ethernet", "GigabitEthernet", _at(120), _at(550), _2002),
    Technology("myrinet-ip", "Myrinet, TCP/IP", "MyrinetIp"),
    Technology("myrinet", "Myrinet, raw", "Myrinet", _at(16), _at(800), _2002),
)

# docs/netpipe.md derives the bytes.
FRAMINGS = (
    Framing("Ethernet, hub", "EthernetFreeHosts", 10, 1460, 1538, 84),
    Framing("Ethernet, back to back", "EthernetBackToBackFreeHosts", 10, 1460, 1538),
    Framing("FDDI", "FddiFreeHosts", 100, 4312, 4388, 76),
    Framing("ATM", "AtmFreeHosts", 149.76, 9140, 192 * 53),
    Framing("Fast Ethernet, switch", "FastEthernetFreeHosts", 100, 1460, 1538),
    Framing("Gigabit Ethernet, repeater", "GigabitEthernetFreeHosts", 1000, 1460, 1538, 84),
    Framing("Gigabit Ethernet, back to back", "GigabitEthernetBackToBackFreeHosts", 1000, 1460, 1538),
    Framing("Myrinet, TCP/IP", "MyrinetIpFreeHosts", 1280, 8960, 9020),
    Framing("Myrinet, raw", "MyrinetFreeHosts", 1280, 4096, 4116),
)
