"""Growing the GAMMA cluster: more NICs in each node, or a flat neighborhood network."""

import pandas as pd

from cowsim.campaign import Job
from cowsim.ini.writing import ini_lines
from cowsim.netpipe import curve_of
from cowsim.report import Block, Claim, Figure, Note, Table, Text
from cowsim.report.style import new_figure, series_style
from cowsim.results import Results
from cowsim.studies import Request
from cowsim.studies.hosts.measures import netpipe_job, swept, values

_SWEEPS = {"GammaNicSweep": "each interrupt looks at every NIC", "GammaNicSweepControl": "looking is free"}
_FLAT = 0.05  # a gain below this counts as flat


def jobs(request: Request) -> list[Job]:
    if not request.quick:
        return [netpipe_job("gamma", config) for config in (*_SWEEPS, "GammaSwitchDelays", "GammaFnnBusy")]
    sweep, control = _SWEEPS
    ends = "$nics == 10 || $nics == 16"
    return [
        netpipe_job("gamma", sweep, runs=f"$nics == 6 || $nics == 8 || {ends}"),
        netpipe_job("gamma", control, runs=ends),
        netpipe_job("gamma", "GammaFnnBusy", *ini_lines({"**.rounds": 2})),
    ]


def message_rates(results: Results, config: str) -> "pd.Series[float]":
    """Messages that a node sends in a millisecond, by its number of NICs."""
    counts = map(int, swept(results, config, "nics"))
    return pd.Series({nics: nics / curve_of(results, config, nics=nics)[0].seconds / 1e3 for nics in counts})


def nic_sweep(results: Results) -> list[Block]:
    sweeps = {label: message_rates(results, config) for config, label in _SWEEPS.items()}
    rates, control = sweeps.values()
    before, after, beyond = rates[8] / rates[6] - 1, rates[10] / rates[8] - 1, rates.loc[11:] / rates[10] - 1
    figure, (axes,) = new_figure(panel=(6, 3.4))
    for index, (label, series) in enumerate(sweeps.items(), 1):
        axes.plot(series.index, series, label=label, **series_style(index))
    axes.set(
        title="Illustrative", xlabel="NICs in a node", ylabel="messages from a node (1/ms)", ylim=(0, None)
    )
    axes.legend(loc="lower right")
    return [
        Note(
            "The slides report the shape of this sweep, with no data and no cause. The mechanism assumed "
            "is a shared interrupt line: the handler looks at every NIC, so each further card makes every "
            "message dearer. Its cost, `nicCheckCost`, and the 16-byte messages were chosen to give that "
            "shape.",
            "The NIC sweep is illustrative",
        ),
        Claim(
            "Illustrative: gains flatten after 8 NICs and turn to losses after 10.",
            bool(0 < after < _FLAT < before and beyond.max() < 0),
            f"From 6 NICs to 8 the rate changes by {before:+.1%}, from 8 to 10 by {after:+.1%}, and from 10 "
            f"to 16 by {beyond[16]:+.1%}. Without the mechanism that last is "
            f"{control[16] / control[10] - 1:+.1%}.",
        ),
        Figure(
            "gamma-nics",
            figure,
            "Every NIC of a full mesh carries a ping-pong. The bus caps the upper curve.",
        ),
    ]


def flat_neighborhood(results: Results) -> list[Block]:
    direct, switched = curve_of(results, "Gamma"), curve_of(results, "GammaFnn")
    ratios = [through.seconds / alone.seconds for alone, through in zip(direct, switched, strict=True)]
    cases = {
        "No switch": direct[0],
        "One switch of 3 us, as assumed": switched[0],
        "The same, with 256 streams at once": curve_of(results, "GammaFnnBusy")[0],
        **{
            f"One switch of {delay:g} us": curve_of(results, "GammaSwitchDelays", delay=delay)[0]
            for delay in swept(results, "GammaSwitchDelays", "delay")
        },
    }
    frame = pd.DataFrame(
        {
            "Case": case,
            "Latency (us)": f"{row.seconds * 1e6:.2f}",
            "Ratio": f"{row.seconds / direct[0].seconds:.2f}",
        }
        for case, row in cases.items()
    )
    streams = values(results, "streams", "GammaFnnBusy").sum()
    dropped = values(results, "framesDropped", "GammaFnnBusy").sum()
    filed = values(results, "bytesReceived", "GammaFnnBusy").sum()
    return [
        Text(
            "The slides' plan is 64 nodes of 4 cores in a flat neighborhood network, here of 20 switches "
            f"with 16 ports, and one more NIC in each node for IP. With {streams:.0f} streams at once the "
            f"switches dropped {dropped:.0f} frames, and a file server got {filed / 1024:.0f} KiB over IP."
        ),
        Claim(
            "One switch at most doubles the latency.",
            max(ratios) <= 2,
            f"It multiplies it by {ratios[0]:.2f}, and no block size's time by more than {max(ratios):.2f}. "
            "The switch's forwarding delay is assumed to be 3 us.",
        ),
        Table(
            frame, "Messages of one byte. The switch stores each frame, and then takes its forwarding delay."
        ),
    ]
