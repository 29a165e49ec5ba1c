"""GAMMA on a full mesh of eight nodes, against the slides "Low Latency COTS GigE" and against IP."""

from statistics import median

import pandas as pd

from cowsim.ini.description import (
    Quantity,
)
from cowsim.ini.writing import ini_lines
from cowsim.netpipe import Row, curve_of, peak_mbps
from cowsim.netpipe.graphs import netpipe_figure
from cowsim.report import Block, Claim, Figure, Section, Table, Text
from cowsim.report.style import COLOURS, new_figure
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.hosts import gamma_growth
from cowsim.studies.hosts.comparison import Point, comparison, draw_published, headline
from cowsim.studies.hosts.fitting import Constant, Fit, constants_table
from cowsim.studies.hosts.measures import cpu_percent, netpipe_job

# From the slides. Their Mbps column is the sum of 16 streams, and follows from the times.
LATENCY_US = 5.8
CPU_PERCENT = 5
STREAMS = 16
ROWS_US = {
    8192: 229.10, 8195: 237.81,
    12285: 327.00, 12288: 317.75, 12291: 319.28,
    16381: 422.20, 16384: 416.50, 16387: 420.04,
    24573: 615.44, 24576: 608.99, 24579: 611.70,
    32765: 823.24, 32768: 758.93, 32771: 831.85,
    49149: 1264.47, 49152: 1301.78, 49155: 1195.29,
    65533: 1704.93, 65536: 1773.44, 65539: 1702.79,
    98301: 2759.33, 98304: 2621.09, 98307: 2534.73,
}  # fmt: skip
FITTED_KIB = (8, 16, 32, 64)  # every other triplet


def _is_fitted(size: int) -> bool:
    return round(size / 1024) in FITTED_KIB


def _headlines(results: Results) -> list[Point]:
    return [
        Point("Latency", "us", LATENCY_US, curve_of(results, "Gamma")[0].seconds * 1e6, True),
        Point("CPU use under 16 streams", "%", CPU_PERCENT, cpu_percent(results, "GammaStreams"), True),
    ]


def _rows(results: Results) -> list[Point]:
    seconds = {row.bytes: row.seconds for row in curve_of(results, "GammaStreams")}
    return [
        Point(f"{size} B", "us", us, seconds[size] * 1e6, _is_fitted(size)) for size, us in ROWS_US.items()
    ]


FIT = Fit(
    [
        Constant("**.nic[*].latency", "us", "a frame through a NIC, in or out", "the latency"),
        Constant("**.resources.*PacketCost", "us", "CPU time to send, or receive, a frame", "the CPU use"),
        Constant("**.resources.busByteTime", "ns", "a byte on the bus", "the rows at 8, 16, 32 and 64 KiB"),
    ],
    [netpipe_job("gamma", "Gamma", *ini_lines({"**.sizes": "1"})), netpipe_job("gamma", "GammaStreams")],
    lambda results: [*_headlines(results), *(row for row in _rows(results) if row.fitted)],
)


def plan(request: Request) -> StudyPlan:
    sizes = ini_lines({"**.largestSize": Quantity(128, "KiB")}) if request.quick else []
    return StudyPlan(
        [
            *(netpipe_job("gamma", config, *sizes) for config in ("Gamma", "GammaIp", "GammaFnn")),
            *(netpipe_job("gamma", config) for config in ("GammaStreams", "GammaIpStreams")),
            *gamma_growth.jobs(request),
        ]
    )


def report(results: Results, request: Request) -> Section:
    latency, cpu = _headlines(results)
    rows = _rows(results)
    overall = median(abs(row.error_percent) for row in rows)
    predicted = [abs(row.error_percent) for row in rows if not row.fitted]
    return Section(
        "GAMMA and its flat neighborhood network",
        [
            Text(
                "Eight dual-core nodes are fully meshed, with 7 Gigabit NICs on each node's one bus. The "
                'published figures are from the slides "Low Latency COTS GigE". Their rates are the sum of '
                "16 streams; we run one from each core, all at once, and the bus sets their pace."
            ),
            *(
                Claim(
                    f"{name} is within 5% of the published figure.",
                    abs(point.error_percent) <= 5,
                    f"It is {point.simulated:.2f} against {point.published:g} ({point.unit}), and is fitted.",
                )
                for name, point in (("The latency", latency), ("The CPU use", cpu))
            ),
            Claim(
                "The 23 NetPIPE rows have a median error under 5%.",
                max(overall, median(predicted)) < 5,
                f"It is {overall:.1f}%, and {median(predicted):.1f}% on the {len(predicted)} that were not "
                "fitted.",
            ),
            headline("GAMMA slides", latency, cpu),
            _streams_figure(results),
            *comparison(
                "gamma", [latency, cpu, *rows], "The rows are one-way times with 16 streams at once."
            ),
            constants_table("gamma", FIT, results),
            *_against_ip(results),
            *gamma_growth.nic_sweep(results),
            *gamma_growth.flat_neighborhood(results),
        ],
    )


def _streams_figure(results: Results) -> Figure:
    figure, (axes,) = new_figure(panel=(6, 3.4))
    for config, label, colour in (
        ("GammaStreams", "GAMMA", COLOURS[1]),
        ("GammaIpStreams", "IP", COLOURS[2]),
    ):
        curve = curve_of(results, config)
        rates = [STREAMS * row.mbps for row in curve]
        axes.plot([row.bytes / 1024 for row in curve], rates, color=colour, label=f"simulated, {label}")
    marks = [
        (size / 1024, STREAMS * Row(size, us / 1e6).mbps, _is_fitted(size)) for size, us in ROWS_US.items()
    ]
    draw_published(axes, marks)
    axes.set(xlabel="block size (KiB)", ylabel="sum of 16 streams (Mbit/s)", ylim=(0, 6000))
    axes.legend(loc="lower right")
    caption = "The published rate rises to 32 KiB and then sags. Ours is set by the bus alone, and is flat."
    return Figure("gamma-streams", figure, caption)


def _against_ip(results: Results) -> list[Block]:
    def figures(pair: str, streams: str) -> dict[str, float]:
        curve = curve_of(results, pair)
        return {
            "Latency (us)": curve[0].seconds * 1e6,
            "Peak of one stream (Mbit/s)": peak_mbps(curve),
            "Peak of 16 streams (Mbit/s)": STREAMS * peak_mbps(curve_of(results, streams)),
            "CPU use under 16 streams (%)": cpu_percent(results, streams),
        }

    frame = pd.DataFrame(
        {"GAMMA": figures("Gamma", "GammaStreams"), "IP": figures("GammaIp", "GammaIpStreams")}
    )
    latency, one, many, cpu = frame["GAMMA"] / frame["IP"]
    labels = {"Gamma": "GAMMA", "GammaIp": "IP", "GammaFnn": "GAMMA through a switch"}
    curves = {label: curve_of(results, config) for config, label in labels.items()}
    return [
        Claim(
            "GAMMA beats IP in bandwidth, latency and CPU use.",
            bool(max(latency, cpu) < 1 < min(one, many)),
            f"It has {many:.2f} times the bandwidth, {latency:.2f} times the latency and {cpu:.2f} times "
            "the CPU use.",
        ),
        Table(
            frame.map("{:.1f}".format).reset_index(names="Quantity"),
            "The hardware is the same. The slides give no figures for IP, so its extra costs are assumed.",
        ),
        Figure("gamma-netpipe", netpipe_figure(curves), "NetPIPE between two nodes, with the others idle."),
    ]
