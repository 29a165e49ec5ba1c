"""Where a table misses the paper's values, and what the study `causes` found about that."""

import pandas as pd

from cowsim.report import Note
from cowsim.studies.paper.metrics import LATENCY, THROUGHPUT, TIGHT, Metric
from cowsim.studies.paper.points import traffic_words

_CAUSES = {
    THROUGHPUT.name: (
        "Where our factors are higher, the root can account for it: the paper does not name its own, and UD "
        "does poorly from ours, the most central switch. With an arbitrary root the factors fall by up to a "
        "sixth, and with one chosen to unload UD by up to a third. The choice among equal paths and "
        "the definition of saturation matter less."
    ),
    LATENCY.name: (
        "Where ours are higher, on small networks, the choice among equal paths can account for it. We draw "
        "one at random, which often needs an ITB where another would not; the first that a search finds "
        "brings UD_ITB near the paper at 8 switches, and with an arbitrary root also at 16. Where ours are "
        "lower, on large networks, the low load can: UD already blocks at ours, and a lighter one raises "
        "UD_ITB's overhead."
    ),
}

# By routing; "" stands for the others.
_PLAIN_CAUSES = {
    THROUGHPUT.name: {
        "UD_MITB": "UD_MITB's is unexplained: other ties among its paths change nothing, and the rules "
        "for networks and ITB hosts that lower it lower UD_ITB more.",
        "": "The sample of networks can account for a small miss: our means of ten have standard errors of "
        "up to 3%, and all rows of one size share their networks.",
    },
    LATENCY.name: {
        "UD_MITB": "UD_MITB's is unexplained. The network and the root fix how many ITBs it needs, and a "
        "load that hides enough of them hides too much of UD_ITB's.",
        "UD_ITB_DET": "Our detector hardly ever turns on at this load, whether or not it sees the source "
        "queue, so it has no overhead. Why the paper's does is unexplained.",
        "UD_ITB_ML": "UD_ITB_ML's is unexplained: ours is 0.7 of UD_MITB's plus 0.3 of UD_ITB's, as its "
        "traffic demands, and the paper's is not.",
        "": "UD_ITB's overhead moves by a point or two with the root, the networks and the low load.",
    },
}


def of_table(metric: Metric, rows: pd.DataFrame, reading: str = "default") -> Note:
    measured = rows.dropna(subset="avg")
    tight = TIGHT[metric.name]
    misses = measured[tight.misses(measured)]
    text = (
        f"{(~metric.misses(measured)).sum()} of our {len(measured)} means are within {metric.agreement} of "
        f"the paper's, and {len(measured) - len(misses)} within {tight.agreement}."
    )
    if not misses.empty:
        named = "; ".join(
            f"{row['routing']} at {row['switches']} switches, {traffic_words(row['traffic'])} "
            f"({row['avg']:.2f} against {row['paper_avg']:.2f})"
            for row in misses.to_dict("records")
        )
        causes = _CAUSES[metric.name] if reading == "default" else _plain_causes(metric, misses)
        text += f" Outside: {named}. {causes} `cowsim reproduce causes` runs these experiments."
    return Note(text, f"Where the {reading} reading differs")


def _plain_causes(metric: Metric, misses: pd.DataFrame) -> str:
    known = _PLAIN_CAUSES[metric.name]
    return " ".join(dict.fromkeys(known.get(routing, known[""]) for routing in misses["routing"]))
