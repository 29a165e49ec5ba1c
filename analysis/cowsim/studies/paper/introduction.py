"""What a reader of the report must know before and after the results."""

from cowsim.report import Note, Section, Text
from cowsim.studies.paper import SOURCE
from cowsim.studies.paper.claims import ABOUT, SAME
from cowsim.studies.paper.points import LOW_LOAD_SHARE

SUMMARY = (
    Text(
        f"This report repeats the experiments of {SOURCE}. Values marked as the paper's are copied from its "
        "tables; all else is measured here, and no constant is fitted. Its claims are in our words, with "
        f'{SAME:.0%} allowed for "the same" and {ABOUT:.0%} for "about".'
    ),
    Text(
        "Loads and throughputs are payload flits/ns/host. `points.csv` lists every point with its run, seed, "
        "version, state, undelivered messages and 95% interval; `tables.csv` has the tables."
    ),
)

CHOICES = Section(
    "What we chose where the paper is unclear",
    (
        Note(
            f"{LOW_LOAD_SHARE:.0%} of UD's saturation throughput on the same network and traffic. "
            "Claims about a figure read its curves at that load, or at their first point if that lies higher.",
            "Low load",
        ),
        Note("The highest offered load of which 97% is accepted, found by bisection.", "Saturation"),
        Note(
            "From injection to the arrival of the tail. Figure 7 adds the source queue, as the paper does.",
            "Latency",
        ),
        Note(
            "The paper's are not published. Ours follow its rules: `random:N:1` to `random:N:10`, and the "
            "first of them for the figures. All routings meet the same networks and the same Poisson arrivals.",
            "Networks",
        ),
        Note(
            "The root is the switch with the least total distance to the others. A table holds one path for "
            "each pair of switches, drawn uniformly from those that the routing allows. Each ITB is on a host "
            "drawn at random for each pair of hosts.",
            "Routes",
        ),
        Note(
            "The paper gives its loads per host, which puts the pulse far beyond what either routing can "
            "carry, so we also read them per switch. Runs go on until the queues drain; the paper's end after "
            "500,000 messages.",
            "Figure 7",
        ),
        Note(
            "A point is steady; saturated, if it accepts under 97% of its load; too short, if its 95% interval "
            "is wider than a tenth of the mean; deadlocked; or drained, if a finite workload was all delivered.",
            "States",
        ),
    ),
)
