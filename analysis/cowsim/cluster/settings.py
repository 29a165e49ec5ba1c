"""From the options of a command or an API call to assignments. One that is not given assigns nothing."""

import math
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict

from cowsim.errors import InputError
from cowsim.ini.description import (
    Assignments,
    IniValue,
    Quantity,
    Verbatim,
    assignments_in,
)
from cowsim.ini.writing import as_lines, ini_lines
from cowsim.kernels import Kernel
from cowsim.routing.names import Routing, routing_assignments

BIMODAL_LONG_SHARE = 0.3
BIMODAL_SHORT_BYTES = 32
LARGEST_SEED = 2**31 - 1


class Options(TypedDict, total=False):
    """What every experiment takes. Each is the command-line option of the same name."""

    hosts_per_switch: int | None
    largest_component: bool
    failed_links: str | Collection[str | tuple[int, int]]  # "0-1 3:4": switch pairs, or a switch and its port
    failed_switches: str | Collection[str | int]  # "2 5"
    root: int | Literal["best"] | None
    balance: bool
    allow_deadlock: bool
    tables: str | os.PathLike[str] | None  # a subnet manager's, in place of a routing
    path_sls: str | os.PathLike[str] | None
    sl2vl: str | os.PathLike[str] | None
    fabric: str | None
    preset: str | None
    cable_cycles: int | None
    routing_cycles: int | None
    itb_cycles: int | None
    stop: int | None
    go: int | None
    gbps: float | str | None  # or a name: "4xHDR"
    lanes: int | None
    port_buffer: int | str | None  # bytes, or "64KiB"
    mtu: int | str | None
    queueing: str | None  # "voq" or "fifo"
    high_weights: str | None  # "0:4,1:8": lanes and their weights
    low_weights: str | None
    high_limit: int | None
    fail: str | Sequence[str]  # "0-1@50us 5@1ms": links as in failed_links, or switches, and when
    reroute_after: str | None  # "100us"
    pause: bool
    set: Sequence[str]  # ini lines; one that undoes another option is refused
    seed: int
    kernel: Kernel | Literal["embedded", "omnetpp"]


class Preset(NamedTuple):
    network: str
    ports: int | None


PRESETS = {
    "paper": Preset("cowsim.networks.Cluster", None),
    "myrinet-2000": Preset("cowsim.networks.Myrinet2000", 16),
}

# By which option a user knows a NED parameter.
OPTION_OF_PARAMETER = {
    "bytes": "--bytes",
    "delay": "--cable-cycles",
    "detectionDelay": "--itb-cycles",
    "failedLinks": "--failed-links",
    "failedSwitches": "--failed-switches",
    "file": "TRACE",
    "goMark": "--go",
    "importFile": "--routes",
    "load": "--load",
    "messages": "--messages",
    "pattern": "--pattern",
    "precision": "--precision",
    "recordFile": "--record",
    "root": "--root",
    "routing": "--routing",
    "routingDelay": "--routing-cycles",
    "seed-set": "--seed",
    "stopMark": "--stop",
    "topology": "TOPOLOGY",
}


def whole_number(option: str, value: object, least: int = 0, most: int = 2**31 - 1, others: str = "") -> int:
    # A script's numbers are often floats: 1e5, or a row of a frame.
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if not (re.fullmatch(r"[0-9]{1,19}", text) and least <= int(text) <= most):
        raise InputError(f"{option}: {text!r} is not {others}a whole number from {least} to {most}")
    return int(text)


def is_given(value: object) -> bool:
    """Whether an option's value differs from what it has when the user leaves it out."""
    return value is not None and value is not False and value not in ([], (), "")


def check_names(options: Mapping[str, object]) -> None:
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise TypeError(
            f"unknown option {unknown[0]!r}; the options are {', '.join(Options.__annotations__)}"
        )


def kernel_of(options: Options) -> Kernel:
    name = options.get("kernel", Kernel.EMBEDDED)
    if name not in tuple(Kernel):
        raise InputError(f"--kernel: there is no kernel {name!r}; give {' or '.join(Kernel)}")
    return Kernel(name)


def preset_of(options: Options) -> Preset:
    name = (options.get("preset") or "paper").strip().lower()
    if name not in PRESETS:
        raise InputError(f"--preset: there is no preset {name!r}; give {' or '.join(PRESETS)}")
    return PRESETS[name]


def seed_of(options: Options) -> int:
    return whole_number("--seed", options.get("seed", 0), most=LARGEST_SEED)


def user_lines(settings: Sequence[str]) -> list[str]:
    """The values of --set."""
    lines = []
    for setting in [settings] if isinstance(settings, str) else settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if not re.fullmatch(r"[^\s#\[]\S*", key) or not value or "\n" in value or value.endswith("\\"):
            raise InputError(f"--set: {setting!r} is not KEY=VALUE on one line, such as '**.stopMark=64B'")
        lines += ini_lines({key: Verbatim(value)})
    return lines


def run_overrides(settings: Sequence[str], seed: int | None) -> list[str]:
    """The ini lines for --set and --seed of `cowsim run`."""
    seed_set = None if seed is None else Verbatim(f"{seed_of({'seed': seed})} + ${{repetition}}")
    lines = user_lines(settings)
    if seed_set and "seed-set" in assignments_in(lines):
        raise InputError("--set seed-set contradicts --seed; leave out one of them")
    return [*lines, *ini_lines({"seed-set": seed_set})]


def _listed(items: object) -> str:
    """Switches or pairs of them, as the mapper reads them."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        return "" if items is None else str(items)
    return " ".join(
        "-".join(map(str, item)) if isinstance(item, tuple | list) else str(item) for item in items
    )


def named_switches(options: Options) -> list[tuple[str, int]]:
    """The switch numbers in the options, each after its option."""
    texts = {
        "--root": _listed(options.get("root")),
        "--failed-links": re.sub(r":\d+", "", _listed(options.get("failed_links"))),
        "--failed-switches": _listed(options.get("failed_switches")),
    }
    return [(option, int(word)) for option, text in texts.items() for word in re.findall(r"\d{1,9}", text)]


def mapper_assignments(routing: Routing, options: Options) -> Assignments:
    root = options.get("root")
    search_root = str(root).strip().lower() == "best"
    try:
        return routing_assignments(
            routing,
            root=None if root is None or search_root else whole_number("--root", root, others="'best' or "),
            search_root=search_root,
            balance=options.get("balance", False),
            failed_links=_listed(options.get("failed_links", "")),
            failed_switches=_listed(options.get("failed_switches", "")),
            largest_component=options.get("largest_component", False),
            allow_deadlock=options.get("allow_deadlock", False),
        )
    except InputError as error:
        raise error if error.cause.startswith("--") else InputError(f"--routing: {error}") from None


def counts_cycles(options: Options) -> bool:
    return any(options.get(name) is not None for name in ("cable_cycles", "routing_cycles", "itb_cycles"))


def timing_assignments(options: Options, cycle_ps: int) -> Assignments:
    assigned = {}
    for key, option, value, scale, unit in (
        ("**.channel.delay", "--cable-cycles", options.get("cable_cycles"), cycle_ps, "ps"),
        ("**.crossbar.routingDelay", "--routing-cycles", options.get("routing_cycles"), cycle_ps, "ps"),
        ("**.firmware.detectionDelay", "--itb-cycles", options.get("itb_cycles"), cycle_ps, "ps"),
        ("**.crossbar.stopMark", "--stop", options.get("stop"), 1, "B"),
        ("**.crossbar.goMark", "--go", options.get("go"), 1, "B"),
    ):
        if value is not None:
            assigned[key] = Quantity(whole_number(option, value, least=1) * scale, unit)
    if options.get("itb_cycles") is not None:
        assigned["**.firmware.reinjectionDelay"] = Quantity(0, "s")
    return assigned


def traffic_assignments(size: int | str | None, pattern: str | None) -> Assignments:
    assigned: dict[str, IniValue] = {}
    if str(size).strip().lower() == "bimodal":
        assigned["**.source.longShare"] = BIMODAL_LONG_SHARE
        assigned["**.source.bytes"] = Quantity(BIMODAL_SHORT_BYTES, "B")
    elif size is not None:
        assigned["**.source.bytes"] = Quantity(whole_number("--bytes", size, others="'bimodal' or "), "B")
    if pattern is not None:
        name = re.sub(r"[_ ]", "-", pattern.strip().lower()).replace("random-permutation", "permutation")
        assigned["**.source.pattern"] = name
    return assigned


def load_assignments(load: float | None) -> Assignments:
    if load is None:
        return {}
    if not (math.isfinite(load) and load > 0):
        raise InputError(f"--load: {load} is not a number above 0, in payload flits/ns/host")
    return {"**.source.load": float(load)}


def message_assignments(messages: int | None) -> Assignments:
    if messages is None:
        return {}
    return {"*.monitor.messages": whole_number("--messages", messages, least=1)}


def precision_assignments(precision: float | str | None) -> Assignments:
    """From "2%" or 0.02."""
    if precision is None:
        return {}
    text = str(precision).strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 < share < 1:
        raise InputError(f"--precision: {text[:40]!r} is not a share between 0 and 1, such as 2% or 0.02")
    return {"*.monitor.precision": share}


# The released forms.
routing_lines = as_lines(mapper_assignments)
timing_lines = as_lines(timing_assignments)
traffic_lines = as_lines(traffic_assignments)
load_lines = as_lines(load_assignments)
message_lines = as_lines(message_assignments)
