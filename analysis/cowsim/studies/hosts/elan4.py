"""Remote gets on Quadrics Elan4, blocking and in batches."""

from dataclasses import replace

from cowsim.netpipe import Row, curve_of, peak_mbps
from cowsim.netpipe.curve import timed_rows
from cowsim.report import Claim, Figure, Note, Section, Text
from cowsim.report.style import COLOURS, new_figure
from cowsim.results import Results
from cowsim.studies import Request, StudyPlan
from cowsim.studies.hosts.comparison import Point, comparison, draw_published, headline, worst_error
from cowsim.studies.hosts.fitting import Constant, Fit, constants_table
from cowsim.studies.hosts.measures import job, netpipe_job

# Microseconds a get, from Duncan Roweth (Quadrics) on the Beowulf mailing list, 7 February 2005.
BLOCKING = {4: 2.36, 8: 2.35, 16: 2.38, 32: 2.37, 64: 2.43}  # by bytes
BATCHES = {2: 1.32, 4: 1.04, 8: 0.84, 16: 0.82, 32: 0.79}  # by batch
BATCH_BYTES = 8
FITTED_BATCH = 32
# Elan4's commonly quoted figures for MPI.
MPI_LATENCY_US = 1.22
MPI_PEAK_MB_S = 912

_SHIPPED, _ONE_READ = "Elan4Batches", "Elan4OneRead"


def _get_times(results: Results, config: str, batch: int) -> dict[int, float]:
    return {row.bytes: row.seconds * 1e6 for row in timed_rows(results, "getTime", config, batch=batch)}


def _blocking(results: Results, config: str = _SHIPPED) -> list[Point]:
    times = _get_times(results, config, 1)
    return [Point(f"Blocking get of {size} B", "us", us, times[size], True) for size, us in BLOCKING.items()]


def _batch(results: Results, batch: int, config: str = _SHIPPED) -> Point:
    simulated = _get_times(results, config, batch)[BATCH_BYTES]
    return Point(f"Get in a batch of {batch}", "us", BATCHES[batch], simulated, batch == FITTED_BATCH)


def _fitted(results: Results, config: str = _SHIPPED) -> list[Point]:
    return [*_blocking(results, config), _batch(results, FITTED_BATCH, config)]


def _predicted(results: Results, config: str = _SHIPPED) -> list[Point]:
    return [_batch(results, batch, config) for batch in BATCHES if batch != FITTED_BATCH]


FIT = Fit(
    [
        Constant("**.transport.readLatency", "us", "a NIC's read of its host's memory", "the batch of 32"),
        Constant("**.transport.latency", "ns", "a packet through a NIC, in or out", "the blocking gets"),
    ],
    [job("elan4", _SHIPPED, runs=f"$batch == 1 || $batch == {FITTED_BATCH}")],
    _fitted,
)


def plan(request: Request) -> StudyPlan:
    return StudyPlan(
        [
            *(job("elan4", config) for config in (_SHIPPED, _ONE_READ, "Elan4Get")),
            netpipe_job("elan4", "Elan4"),
        ]
    )


def report(results: Results, request: Request) -> Section:
    blocking, full_batch, predicted = _blocking(results), _batch(results, FITTED_BATCH), _predicted(results)
    puts = curve_of(results, "Elan4")
    return Section(
        "Elan4: remote gets",
        [
            Text(
                "A get is a request to the other NIC, which reads its host's memory over PCI-X and sends the "
                "data back. Requests overlap, and queue for those reads. The published times are Duncan "
                "Roweth's, from `pgping` on Opterons (Beowulf mailing list, 7 February 2005)."
            ),
            _within("The blocking gets, which are fitted,", blocking, 3),
            _within("The batch of 32, which is fitted,", [full_batch], 5),
            _within("The other batches, which are predicted,", predicted, 10),
            _within("With one read in flight, the predicted batches", _predicted(results, _ONE_READ), 20),
            replace(
                headline("Elan4 get times", blocking[1], _batch(results, 16)),
                fitted="yes; no, but one choice had it in view",
            ),
            _figure(results),
            *comparison("elan4", [*blocking, *predicted, full_batch], "Batches are of 8-byte gets."),
            constants_table("elan4", FIT, results),
            Note(
                "The third constant is `readsInFlight`. The fitted points allow 1 or 2 and cannot tell "
                "them apart: with 1, fitted again, they are within "
                f"{worst_error(_fitted(results, _ONE_READ)):.1f}%. We ship 2, and chose it with the other "
                "batches in view. The error that owes nothing to that choice is the larger one, with one "
                "read.",
                "A choice",
            ),
            _puts_note(puts),
        ],
    )


def _within(subject: str, points: list[Point], percent: int) -> Claim:
    worst = worst_error(points)
    return Claim(
        f"{subject} must be within {percent}%.", worst <= percent, f"The worst error is {worst:.1f}%."
    )


def _puts_note(puts: list[Row]) -> Note:
    return Note(
        f"NetPIPE on raw puts takes {puts[0].seconds * 1e6:.2f} us and peaks at {peak_mbps(puts) / 8:.0f} "
        f"MB/s. MPI on Elan4 is quoted at {MPI_LATENCY_US} us and {MPI_PEAK_MB_S} MB/s. Neither is fitted: "
        "the model has no MPI library or switch, and its DMA constants are assumed.",
        "Long transfers",
    )


def _figure(results: Results) -> Figure:
    figure, (sizes, batches) = new_figure(columns=2)
    gets = [row for row in timed_rows(results, "getTime", "Elan4Get") if row.bytes <= 2048]
    sizes.plot(
        [row.bytes for row in gets],
        [row.seconds * 1e6 for row in gets],
        ".-",
        color=COLOURS[1],
        label="simulated",
    )
    draw_published(sizes, [(size, us, True) for size, us in BLOCKING.items()])
    sizes.set(title="Blocking gets", xlabel="bytes")

    counts = [1, *BATCHES]
    for config, label, style in (
        (_SHIPPED, "two reads in flight", "-"),
        (_ONE_READ, "one read in flight", ":"),
    ):
        times = [_get_times(results, config, count)[BATCH_BYTES] for count in counts]
        batches.plot(counts, times, style, color=COLOURS[1], label=f"simulated, {label}")
    marks = [(batch, us, batch == FITTED_BATCH) for batch, us in BATCHES.items()]
    draw_published(batches, [(1, BLOCKING[BATCH_BYTES], True), *marks])
    batches.set(title="Gets of 8 bytes in batches", xlabel="gets in a batch")
    for axes in (sizes, batches):
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.set(ylabel="time of a get (us)", ylim=(0, None))
        axes.legend()
    return Figure("elan4", figure, "Above 64 bytes a get sets up a DMA, at an assumed cost.")
