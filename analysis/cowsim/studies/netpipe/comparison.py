"""The interconnects side by side, and against closed forms and published figures."""

from collections.abc import Sequence
from itertools import product

import pandas as pd

from cowsim.campaign.extension import inet_extension
from cowsim.errors import InputError
from cowsim.netpipe import Row, peak_mbps
from cowsim.netpipe.graphs import netpipe_figure
from cowsim.report import Block, Claim, Figure, Headline, Table
from cowsim.studies.netpipe import history
from cowsim.studies.netpipe.runs import Measured
from cowsim.studies.netpipe.technologies import FRAMINGS, TECHNOLOGIES

_SLOW_MBPS = 100
_PEAK_NOT_FITTED = ("ethernet", "fast-ethernet")
_INSTALL_INET = "install OMNeT++ 6 and INET 4.5, then make inet"
_CAPTIONS = {
    "throughput": "The throughput graph: rate against block size.",
    "signature": "The signature graph: a curve starts at its latency and levels off at its peak.",
    "saturation": "The saturation graph: where a curve runs straight, larger blocks gain nothing.",
}
_WIRINGS = {
    "FastEthernet": "Fast Ethernet, switch",
    "FastEthernetHub": "Fast Ethernet, hub",
    "FastEthernetBackToBack": "Fast Ethernet, back to back",
    "GigabitEthernet": "Gigabit Ethernet, full-duplex repeater",
    "GigabitEthernetSwitch": "Gigabit Ethernet, switch",
    "GigabitEthernetBackToBack": "Gigabit Ethernet, back to back",
}


def blocks(measured: Measured) -> list[Block]:
    return [
        *_headlines(measured),
        *_graphs(measured),
        *_published(measured),
        *history.blocks(measured),
        *_closed_forms(measured),
        *_wirings(measured),
        *_across_an_itb(measured),
    ]


def _latency_us(curve: Sequence[Row]) -> float:
    return curve[0].seconds * 1e6


def summary(measured: Measured, labels: dict[str, str]) -> pd.DataFrame:
    rows = [
        (label, f"{_latency_us(curve):.1f}", peak_mbps(curve))
        for label, curve in measured.labelled(labels).items()
    ]
    return pd.DataFrame(rows, columns=["Run", "Latency (us)", "Peak (Mbit/s)"])


def _headlines(measured: Measured) -> list[Block]:
    rows: list[Block] = []
    for each in reversed(TECHNOLOGIES):
        if each.source is None:
            continue
        raw = each.profile == "myrinet"
        ours = "not run" if raw or not _inet_is_absent() else _INSTALL_INET
        if measured.has(each.config):
            curve = measured.curves[each.config]
            ours = f"{_latency_us(curve):.3g}; {peak_mbps(curve):.3g}"
        rows.append(
            Headline(
                f"NetPIPE, from {each.source}",
                f"{each.title}{'' if raw else ', TCP'}: latency (us); peak (Mbit/s)",
                f"{each.latency_us}; {each.peak_mbps}",
                ours,
                "yes; no" if each.profile in _PEAK_NOT_FITTED else "yes",
            )
        )
    return rows


def _inet_is_absent() -> bool:
    try:
        inet_extension()
    except InputError:
        return True
    return False


def _graphs(measured: Measured) -> list[Block]:
    curves = measured.labelled({each.config: each.title for each in TECHNOLOGIES})
    any_slow = any(peak_mbps(curve) < _SLOW_MBPS for curve in curves.values())
    figures: list[Block] = []
    for graph, caption in _CAPTIONS.items() if curves else ():
        enlarged = any_slow and graph != "saturation"
        figure = netpipe_figure(curves, [graph, graph] if enlarged else [graph])
        figure.set_size_inches(10 if enlarged else 7, 4)
        if enlarged:
            figure.axes[1].set(ylim=(0, _SLOW_MBPS), title=f"The same, up to {_SLOW_MBPS} Mbit/s")
        figures.append(Figure(f"netpipe-{graph}", figure, caption))
    return figures


def _within(statement: str, errors: dict[str, float], percent: float) -> Claim:
    if not errors:
        return Claim(statement, None)
    worst = max(errors, key=lambda name: abs(errors[name]))
    evidence = f"Of {len(errors)} checked, the furthest is {worst}, at {errors[worst]:+.1f}%."
    return Claim(statement, abs(errors[worst]) <= percent, evidence)


def _published(measured: Measured) -> list[Block]:
    rows: list[list[object]] = []
    errors = {}
    for each in TECHNOLOGIES:
        row: list[object] = [each.profile]
        for measure, of_curve, span in (
            ("latency", _latency_us, each.latency_us),
            ("peak", peak_mbps, each.peak_mbps),
        ):
            ours = of_curve(measured.curves[each.config]) if measured.has(each.config) else None
            row += ["not run" if ours is None else ours, str(span) if span else None, None]
            if span and ours is not None:
                errors[f"the {measure} of `{each.profile}`"] = span.error_percent(ours)
                row[-1] = f"{span.error_percent(ours):+z.1f}"
        rows.append([*row, each.source])
    measures = product(("Latency (us)", "Peak (Mbit/s)"), ("Ours", "Published", "Error (%)"))
    frame = pd.DataFrame(rows, columns=pd.MultiIndex.from_tuples([("", "Profile"), *measures, ("", "From")]))
    caption = (
        "Host costs are fitted to these figures, so agreement is no validation. The peaks of Ethernet and "
        "Fast Ethernet are not fitted, and IP over Myrinet only borrows Gigabit Ethernet's hosts and raw "
        "Myrinet's bus."
    )
    statement = "With fitted host costs, latency and peak are within 10% of the published figures."
    return [Table(frame, caption), _within(statement, errors, 10)]


def _closed_forms(measured: Measured) -> list[Block]:
    framings = [framing for framing in FRAMINGS if measured.has(framing.config)]
    peaks = {framing.title: peak_mbps(measured.curves[framing.config]) for framing in framings}
    errors = {framing.title: 100 * (peaks[framing.title] / framing.limit_mbps - 1) for framing in framings}
    frame = pd.DataFrame(
        {
            "Network": list(peaks),
            "Payload rate (Mbit/s)": [framing.payload_mbps for framing in framings],
            "With ACKs (Mbit/s)": [framing.limit_mbps if framing.ack_bytes else None for framing in framings],
            "Our peak (Mbit/s)": list(peaks.values()),
            "Error (%)": [f"{error:+z.1f}" for error in errors.values()],
        }
    )
    caption = (
        "Hosts that cost nothing. On a hub, a ring and a repeater, TCP's ACKs take their time from the same "
        "medium as the data, and the error is against that lower limit. A short block can exceed "
        "it, as its ACK rides on the reply. The hub peaks there, since collisions slow its long blocks."
    )
    statement = "With host costs at zero, each peak is within 2% of its closed form."
    return [Table(frame, caption), _within(statement, errors, 2)]


def _wirings(measured: Measured) -> list[Block]:
    curves = list(measured.labelled(_WIRINGS).values())
    if not curves:
        return []
    # A curve that goes on to larger blocks would seem the faster for it.
    largest = min(curve[-1].bytes for curve in curves)
    frame = summary(measured, _WIRINGS)
    frame["Peak (Mbit/s)"] = [peak_mbps([row for row in curve if row.bytes <= largest]) for curve in curves]
    return [Table(frame, f"The same hosts in each wiring, with blocks of up to {largest:,} bytes.")]


def _across_an_itb(measured: Measured) -> list[Block]:
    statement = "A TCP transfer crosses an in-transit buffer intact."
    itb, control = "MyrinetIpItb", "MyrinetIpUpDown"
    if not measured.has(itb, control):
        return [Claim(statement, None)]
    datagrams, crossed = (measured.total(itb, f"itbsCrossed:{mode}") for mode in ("count", "sum"))
    verified = measured.total(itb, "bytesVerified")
    latencies = [_latency_us(measured.curves[config]) for config in (itb, control)]
    evidence = (
        f"{datagrams:,} datagrams crossed {crossed:,} ITBs, and {verified:,} bytes were checked one by one. "
        f"The latency is {latencies[0]:.2f} us, against {latencies[1]:.2f} us on up*/down*'s longer path, "
        f"where they crossed {measured.total(control, 'itbsCrossed:sum')}."
    )
    there_and_back = 2 * sum(row.bytes for row in measured.curves[itb])
    return [Claim(statement, crossed == datagrams > 0 and verified >= there_and_back, evidence)]
