"""Which of OMNeT++'s configuration options the embedded kernel follows, ignores or refuses."""

import re

from cowsim.ini.reading import GENERAL, Entry
from cowsim.ned.faults import nearest
from cowsim.ned.matching import names_in


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FOLLOWED = _names("""
    config-recording constraint description experiment-label extends iteration-nesting-order
    measurement-label ned-path network output-scalar-precision output-vector-precision repeat
    record-vector-results replication-label seed-set sim-time-limit warmup-period
""")
# Display, debugging, and where files go. Our models draw from streams of their own, so the options of
# OMNeT++'s generators change nothing under either kernel.
_HARMLESS = _names("""
    abstract allow-object-stealing-on-deletion check-signals cmdenv-autoflush cmdenv-config-name
    cmdenv-event-banner-details cmdenv-event-banners cmdenv-express-mode cmdenv-extra-stack cmdenv-fake-gui
    cmdenv-fake-gui-after-event-probability cmdenv-fake-gui-before-event-probability
    cmdenv-fake-gui-on-hold-numsteps cmdenv-fake-gui-on-hold-probability cmdenv-fake-gui-on-simtime-numsteps
    cmdenv-fake-gui-on-simtime-probability cmdenv-fake-gui-seed cmdenv-interactive cmdenv-log-cleanup
    cmdenv-log-finalization cmdenv-log-initialization cmdenv-log-prefix cmdenv-log-simulation
    cmdenv-output-file cmdenv-performance-display cmdenv-progress-updates cmdenv-redirect-output
    cmdenv-runs-to-execute cmdenv-status-frequency cmdenv-stop-batch-on-error debug-on-errors
    debug-statistics-recording debugger-attach-command debugger-attach-on-error debugger-attach-on-startup
    debugger-attach-wait-time eventlog-file eventlog-index-frequency eventlog-max-size
    eventlog-message-detail-pattern eventlog-min-truncated-size eventlog-options
    eventlog-recording-intervals eventlog-snapshot-frequency fingerprint-events fingerprint-ingredients
    fingerprint-modules fingerprint-results fname-append-host image-path load-libs max-module-nesting
    num-rngs output-scalar-file output-vector-file output-vectors-memory-limit parameter-mutability-check
    print-instantiated-ned-types print-undisposed print-unused-config print-unused-config-on-completion
    print-unused-parameters qtenv-default-config qtenv-default-run qtenv-extra-stack qtenv-identicon-seed
    result-dir resultdir-subdivision runnumber-width snapshot-file total-stack user-interface warnings
""")
_REFUSED = _names("""
    configuration-class cpu-time-limit eventlogmanager-class fingerprint fingerprintcalculator-class
    futureeventset-class ned-package-exclusions output-scalar-db-commit-freq output-vector-db-indexing
    outputscalarmanager-class outputvectormanager-class
    real-time-limit realtimescheduler-scaling rng-class scheduler-class
    sectionbasedconfig-configreader-class simtime-scale snapshotmanager-class
""")
_ONLY_AS = {
    "output-scalar-file-append": "false",
    "output-vector-file-append": "false",
    "parallel-simulation": "false",
    "record-eventlog": "false",
    "record-scalar-results": "true",
    "simtime-resolution": "ps 1ps -12",
}

FILE_OPTIONS = _names(
    "fname-append-host output-scalar-file output-vector-file result-dir resultdir-subdivision"
)
RECORDING_OPTIONS = _names(
    "param-recording result-recording-modes scalar-recording statistic-recording vector-recording"
)
_HARMLESS_FOR_OBJECTS = _names("""
    bin-recording cmdenv-log-level display-name display-string module-eventlog-recording vector-buffer
    vector-record-empty vector-record-eventnumbers
""")
_REFUSED_FOR_OBJECTS = _names("partition-id vector-recording-intervals")
_ONLY_AS_FOR_OBJECTS = {"param-record-as-scalar": "false"}

_FOR_RUNS = _FOLLOWED | _HARMLESS | _REFUSED | _ONLY_AS.keys()
_FOR_OBJECTS = RECORDING_OPTIONS | _HARMLESS_FOR_OBJECTS | _REFUSED_FOR_OBJECTS | _ONLY_AS_FOR_OBJECTS.keys()
_SEEDS = re.compile(r"rng-\d+|seed-\d+-(mt|lcg32)(-p\d+)?")


def last_name(key: str) -> str:
    return names_in(key)[-1]


def kind_of(key: str) -> str:
    """ "option", "parameter", "typename", or the name of a per-object option."""
    name = last_name(key)
    if name == key:
        return "option"
    return name if name == "typename" or "-" in re.sub(r"\{.*?\}", "", name) else "parameter"


def check_option(entry: Entry) -> None:
    kind, name, place = kind_of(entry.key), last_name(entry.key), entry.place
    if kind in ("parameter", "typename"):
        return
    if _SEEDS.fullmatch(name):
        raise place.unsupported(f"the option {name} (our models follow only seed-set)")
    if name in _REFUSED or name in _REFUSED_FOR_OBJECTS or name.startswith("parsim-"):
        raise place.unsupported(f"the option {name}")
    if kind == "option" and name in _FOR_OBJECTS:
        raise place.error(f"{name} applies to objects; write **.{name}")
    if kind != "option" and name in _FOR_RUNS:
        raise place.error(f"{name} applies to the whole run; write it without a pattern")
    known = _FOR_RUNS if kind == "option" else _FOR_OBJECTS
    if name not in known:
        hint = f". A parameter needs a module pattern, as in **.{name.lstrip('*') or '*'}" * (
            "-" not in name and name.lower() not in known
        )
        raise place.error(f"there is no option {name}{nearest(name, known)}{hint}")
    only = (_ONLY_AS | _ONLY_AS_FOR_OBJECTS).get(name)
    if only and entry.value.strip('"') not in only.split():
        raise place.unsupported(f"{name} = {entry.value}")
    if name == "extends" and entry.section in (GENERAL, ""):
        raise place.error("only a named configuration can extend another")
