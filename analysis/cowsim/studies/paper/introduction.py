"""What a reader of the report must know before and after the results."""

from collections.abc import Sequence

import pandas as pd

from cowsim.report import Block, Note, Section, Table, Text
from cowsim.studies.paper import SOURCE, agreement
from cowsim.studies.paper.claims import ABOUT, SAME
from cowsim.studies.paper.readings import DEFAULT, PLAIN, Reading

_ROUTINGS = {
    "UD": "a shortest path that never goes up after going down",
    "UD_ITB": "any shortest path, with an ITB at each turn from down to up",
    "UD_MITB": "a shortest path with the fewest ITBs",
    "UD_ITB_5x": "that of UD_ITB, with firmware five times slower",
    "UD_ITB_ML": "that of UD_MITB below 64 bytes, or else that of UD_ITB",
    "UD_ITB_50": "that of UD_ITB or of UD, with equal chances",
    "UD_ITB_DET": "that of UD_ITB while the host detects contention, or else that of UD",
}


def summary(sections: Sequence[Section], leading: Reading = DEFAULT) -> list[Block]:
    claims = [claim for section in sections for claim in section.claims if claim.holds is not None]
    findings = (
        f"{sum(bool(claim.holds) for claim in claims)} of the {len(claims)} claims tested hold. The paper "
        f"does not give its root, its paths or its low load. The default reading takes {DEFAULT}. The plain "
        f"one takes {PLAIN}. Figures, claims and `tables.csv` here follow the {leading.name} reading. With "
        "`--reading plain` or `--reading both`, the tables show both."
    )
    blocks: list[Block] = [
        Text(
            f"This report repeats the experiments of {SOURCE}. They compare up*/down* routing (UD) on "
            "Myrinet with routings that take shortest paths by way of in-transit buffers (ITBs) in the hosts."
        ),
        Note(findings, "In brief"),
        *agreement.blocks(agreement.measured_rows(sections)),
    ]
    guide = (
        "Values marked as the paper's are copied from its tables; all else is measured here, and no constant "
        f'is fitted. Its claims are in our words, with {SAME:.0%} allowed for "the same" and {ABOUT:.0%} for '
        '"about". Loads and throughputs are payload flits/ns/host; bimodal traffic is 70% of 32 bytes and '
        "30% of 512. `tables.csv` has the tables, `readings.csv` their rows under each reading, and "
        "`points.csv` every point with its run, seed, version, state, undelivered messages and 95% interval."
    )
    routings = pd.DataFrame(_ROUTINGS.items(), columns=["Routing", "Path of a message"])
    return [*blocks, Text(guide), Table(routings, "The seven routings", folded=True)]


_CHOICES = {
    "Low load": f"{DEFAULT.low_load_share:.0%} of UD's saturation throughput on the same network and "
    f"traffic, or {PLAIN.low_load_share:.0%} in the plain reading. Each run first finds that by a rough "
    "search. Claims about a figure read its curves at that load, or at their first point if that is higher.",
    "Saturation": "The load at which under 97% of the traffic starts to get through, found by bisection.",
    "Latency": "In the network, until the last flit is in. Figure 7 adds the source queue, like the paper.",
    "Networks": "The paper's are not published. Ours follow its rules: `random:N:1` to `random:N:10`, and "
    "the first of them for the figures. All routings meet the same networks and the same Poisson arrivals.",
    "Routes": "The root is the most central switch, by its summed distances. A table holds one path "
    "for each pair of switches, drawn uniformly from those that the routing allows. In the plain reading "
    "the root is the lowest-numbered switch whose tree has the fewest levels, and the path takes the lowest "
    "port at each switch. Each ITB is on a host drawn at random for each pair of hosts.",
    "Figure 7": "The paper gives its loads per host, which puts the pulse far beyond what either routing can "
    "carry, so we also read them per switch. Runs go on until the queues drain; the paper's end after "
    "500,000 messages.",
    "States": "A point is steady; saturated, if it accepts under 97% of its load; too short, if its 95% "
    "interval is wider than a tenth of the mean or cannot be trusted; deadlocked; or drained, if "
    "a finite workload was all delivered. Undelivered messages are those queued or on their way at its end.",
    "Warm-up": "All statistics of a point share one window. With a mean payload of B bytes it opens after "
    "1,000 \N{MULTIPLICATION SIGN} (B + 32) cycles; after half of that at low load, and sooner in the quick "
    "form. Intervals are by batch means.",
}
CHOICES = Section(
    "What we chose where the paper is unclear", [Note(text, title) for title, text in _CHOICES.items()]
)
