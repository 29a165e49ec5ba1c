"""Where a table misses the paper's values, and what the study `causes` found about that."""

import pandas as pd

from cowsim.report import Note
from cowsim.studies.paper.metrics import LATENCY, THROUGHPUT, Metric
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


def of_table(metric: Metric, rows: pd.DataFrame) -> Note:
    measured = rows.dropna(subset="avg")
    misses = measured[metric.misses(measured)]
    agreeing = f"{len(measured) - len(misses)} of our {len(measured)} means"
    text = f"{agreeing} are within {metric.agreement} of the paper's."
    named = "; ".join(
        f"{row['routing']} at {row['switches']} switches, {traffic_words(row['traffic'])} "
        f"({row['avg']:.2f} against {row['paper_avg']:.2f})"
        for row in misses.to_dict("records")
    )
    experiment = "`cowsim reproduce causes` runs these experiments. No default was changed to come nearer."
    text += f" Outside: {named}." if named else ""
    return Note(f"{text} {_CAUSES[metric.name]} {experiment}", "Where we differ")
