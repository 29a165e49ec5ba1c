"""The cookbook's three effects, each beside its control."""

from collections.abc import Sequence
from itertools import accumulate

from cowsim.netpipe import Row, peak_mbps
from cowsim.netpipe.graphs import netpipe_figure
from cowsim.report import Block, Claim, Figure, Note, Table
from cowsim.studies.netpipe.comparison import summary
from cowsim.studies.netpipe.runs import Measured

_ACKS = {"DelayedAcks": "delayed ACKs", "PromptAcks": "no delayed ACKs"}
_STACKS = {
    "LinuxLike": "like Linux",
    "FreeBsdLike": "like FreeBSD",
    "NtLike": "like NT",
    "NtLikeRaisedWindow": "like NT, window 0xffff",
}
_DUPLEX = {"FullDuplex": "full duplex", "HalfDuplex": "half duplex", "DuplexMismatch": "mismatch"}


def blocks(measured: Measured) -> list[Block]:
    return [*_delayed_acks(measured), *_operating_systems(measured), *_duplex_mismatch(measured)]


def dropouts(curve: Sequence[Row]) -> list[Row]:
    """The blocks that take over twice as long as some larger one."""
    fastest = accumulate((row.seconds for row in reversed(curve)), min)
    return sorted(
        row for row, seconds in zip(reversed(curve), fastest, strict=True) if row.seconds > 2 * seconds
    )


def _figure(measured: Measured, name: str, title: str, labels: dict[str, str], caption: str) -> Figure:
    figure = netpipe_figure(measured.labelled(labels), ["throughput"])
    figure.set_size_inches(7, 3.6)
    figure.axes[0].set_title(title)
    return Figure(f"netpipe-{name}", figure, caption)


def _delayed_acks(measured: Measured) -> list[Block]:
    statement = "Delayed ACKs cause dropouts, where a larger block is faster; turning them off removes those."
    if not measured.has(*_ACKS):
        return [Claim(statement, None)]
    delayed, prompt = (measured.curves[config] for config in _ACKS)
    caption = (
        "Nagle's algorithm keeps a block's last, short segment until the others are acknowledged. After an "
        "odd number of them the receiver keeps that ACK for 200 ms."
    )
    evidence = (
        f"With them, {len(dropouts(delayed))} of {len(delayed)} sizes take over twice as long as a larger "
        f"one; without, {len(dropouts(prompt))}."
    )
    holds = bool(dropouts(delayed)) and not dropouts(prompt)
    return [
        _figure(measured, "delayed-acks", "Delayed ACKs on Gigabit Ethernet", _ACKS, caption),
        Claim(statement, holds, evidence),
    ]


def _operating_systems(measured: Measured) -> list[Block]:
    statement = "On the same Gigabit hardware the stack matters, and a window raised to 0xffff helps."
    if not measured.has(*_STACKS):
        return [Claim(statement, None)]
    linux, free_bsd, nt, raised = (peak_mbps(measured.curves[config]) for config in _STACKS)
    frame = summary(measured, _STACKS)
    frame["Dropouts"] = [len(dropouts(measured.curves[config])) for config in _STACKS]
    evidence = (
        f"The peaks are {linux:.0f}, {free_bsd:.0f} and {nt:.0f} Mbit/s. The window alone takes the last to "
        f"{raised:.0f}."
    )
    return [
        _figure(measured, "operating-systems", "Illustrative stack presets", _STACKS, "On Gigabit Ethernet."),
        Table(frame, "Illustrative presets."),
        Note(
            "The cookbook gives no figures for Linux, FreeBSD or NT. These presets are in their manner, and "
            "say nothing of the real systems' speed.",
            "Illustrative",
        ),
        Claim(statement, min(linux, free_bsd, raised) > 1.2 * nt, evidence),
    ]


def _duplex_mismatch(measured: Measured) -> list[Block]:
    statement = "With mismatched duplex modes, frames collide late and are lost, and the rate collapses."
    if not measured.has(*_DUPLEX):
        return [Claim(statement, None)]
    rates = [measured.curves[config][-1].mbps for config in _DUPLEX]
    late = [measured.total(config, "lateCollision:count") for config in _DUPLEX]
    frame = summary(measured, _DUPLEX)
    frame["Largest block (Mbit/s)"] = rates
    frame["Late collisions"] = late
    frame["Damaged frames"] = [measured.total(config, "fragment:count") for config in _DUPLEX]
    frame["TCP timeouts"] = [measured.total(config, "retransmissionTimeout:count") for config in _DUPLEX]
    caption = (
        "The switch's full-duplex port sends ACKs into the half-duplex card's frames. Both are lost, and TCP "
        "often waits for its one-second timeout."
    )
    evidence = (
        f"The largest block runs at {rates[2]:.2f} Mbit/s, after {late[2]:,} late collisions. Where both "
        f"ends agree it runs at {rates[0]:.1f} (full duplex) and {rates[1]:.1f} (half)."
    )
    holds = rates[2] < min(rates[:2]) / 5 and late[2] > 0 and not any(late[:2])
    return [
        _figure(measured, "duplex-mismatch", "Duplex modes on Fast Ethernet", _DUPLEX, caption),
        Table(frame, "Fast Ethernet through a switch."),
        Claim(statement, holds, evidence),
    ]
