"""An audit in words, worst first, in the cluster's own names."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from cowsim.audit.cabling import detours
from cowsim.audit.examination import Audit, Bandwidth
from cowsim.audit.failures import Failure, Part
from cowsim.subnet.channels import Channels, Reals

BUSIEST_LISTED = 10
_WORTH_A_CHANGE = 0.02


class Severity(IntEnum):
    FAULT = 0
    WARNING = 1
    NOTE = 2
    OK = 3


class Detail(NamedTuple):
    """A sentence, and its place in the fabric."""

    text: str
    cables: Sequence[int] = ()
    switches: Sequence[int] = ()
    gaps: Sequence[tuple[int, int]] = ()


class Finding(NamedTuple):
    severity: Severity
    text: str
    details: Sequence[Detail] = ()
    shown: int | None = None
    """The text is about this many of the details; None for all."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"


def findings(audit: Audit, export_command: str) -> list[Finding]:
    found = [
        _deadlock(audit),
        *_reach(audit),
        *_cables(audit),
        *_alternative(audit, export_command),
        *_bandwidth(audit.channels, audit.whole, "The fabric"),
        *(_bandwidth(audit.channels, audit.job, "The job") if audit.job else ()),
        *_oversubscription(audit),
        *_failures(audit),
    ]
    return sorted(found, key=lambda finding: finding.severity)


def subject(audit: Audit) -> str:
    network = audit.channels.topology
    routes = (
        f"The routes are the subnet manager's, from {audit.routed.name}."
        if audit.tables
        else f"The routes are our own {audit.routed.name}, not the cluster's: give --tables to audit those."
    )
    return (
        f"{counted(len(network.switches), 'switch')}, {counted(len(network.links), 'cable')} between them "
        f"and {counted(len(network.hosts), 'host')}. {routes}"
    )


def _deadlock(audit: Audit) -> Finding:
    channels = audit.channels
    whose = (
        "the tables" if audit.tables else f"our routing {audit.routed.name} (not the cluster's own tables)"
    )
    if audit.deadlock_free:
        return Finding(Severity.OK, f"No credit loop in {whose}, on {counted(audit.lanes_used, 'lane')}.")
    details = [
        Detail(
            f"{channels.channel_name(step.channel)}, lane {step.lane}, on the route from "
            f"{channels.host_port(step.source)} to {channels.host_port(step.destination)}",
            [step.channel // 2],
        )
        for step in audit.loop
    ] or [Detail(link) for link in audit.routed.cycle]
    doubt = ""
    if audit.tables and audit.tables.tracing.levels is None:
        doubt = " All traffic was taken to be on SL 0; if the routing uses several SLs, give --path-sls."
    return Finding(
        Severity.FAULT,
        f"Credit loop in {whose}: the fabric can deadlock.{doubt} "
        f"Each of {len(details)} links can wait for the next.",
        details,
    )


def _reach(audit: Audit) -> Iterator[Finding]:
    split = audit.split
    if split.switches or split.hosts:
        yield Finding(
            Severity.FAULT if split.unreachable_pairs else Severity.WARNING,
            f"The fabric is disconnected, with {counted(split.unreachable_pairs, 'unreachable pair')}. "
            f"The rest of this audit leaves out {counted(len(split.switches), 'switch')} and "
            f"{counted(len(split.hosts), 'host')} outside its largest part.",
            [Detail(name) for name in split.switches + split.hosts],
        )
    if audit.faults:
        pairs = counted(sum(fault.pairs for fault in audit.faults), "unreachable pair")
        details = [Detail(fault.text, switches=[fault.switch]) for fault in audit.faults]
        yield Finding(Severity.FAULT, f"The tables are incomplete or wrong, with {pairs}.", details)
    if not audit.unreachable_pairs:
        yield Finding(Severity.OK, "Every host reaches every other.")


def _cables(audit: Audit) -> Iterator[Finding]:
    channels, names = audit.channels, audit.channels.switch_names
    slow = [
        Detail(
            f"{channels.cable_name(cable)} is {channels.rate_name(cable)}, not {channels.rate_name(usual)}",
            [cable],
        )
        for cable, usual in audit.slow
    ]
    gaps = [
        Detail(f"{names[a]} has {counted(cables, 'cable')} to {names[b]}, not {expected}", gaps=[(a, b)])
        for a, b, cables, expected in audit.gaps
    ]
    idle = [Detail(channels.cable_name(cable), [cable]) for cable in audit.idle]
    missing = sum(gap.expected - gap.cables for gap in audit.gaps)
    if slow:
        yield Finding(
            Severity.WARNING, f"Slower or narrower than their peers: {counted(len(slow), 'link')}.", slow
        )
    if gaps:
        yield Finding(
            Severity.WARNING, f"Missing, to judge by like switches: {counted(missing, 'cable')}.", gaps
        )
    if idle:
        spare = len(detours(channels, audit.idle))
        cause = f", of which {spare} are on no shortest path between hosts" if spare else ""
        severity = Severity.NOTE if spare == len(idle) else Severity.WARNING
        yield Finding(severity, f"Idle, on no route: {counted(len(idle), 'cable')}{cause}.", idle)
    rated = any(link.gbps for link in channels.cables)
    sound = [
        name for name, bad in (("slow", slow or not rated), ("missing", gaps), ("idle", idle)) if not bad
    ]
    if sound:
        unknown = "" if rated else " The topology gives no rates, so slow links cannot show."
        yield Finding(Severity.OK, f"No cable is {' or '.join(sound)}.{unknown}")


def busiest(load: Reals) -> list[int]:
    return [int(channel) for channel in np.argsort(-load, kind="stable")[:BUSIEST_LISTED] if load[channel]]


def _bandwidth(channels: Channels, found: Bandwidth, who: str) -> Iterator[Finding]:
    pairings, shift = found.bisection, found.shift
    yield Finding(
        Severity.NOTE,
        f"{who}'s effective bisection bandwidth is {pairings.mean:.1%} +/- {pairings.ci95:.1%} of a host's "
        f"link; 19 random pairings in 20 get {pairings.low:.0%} to {pairings.high:.0%}.",
    )
    for load, text in (
        (
            found.load,
            f"Uniform traffic in {who.lower()} runs at up to {found.uniform:.0%} of the hosts' links.",
        ),
        (shift.load, f"The worst shift in {who.lower()}, by {shift.distance}, gets {shift.share:.0%}."),
    ):
        details = [
            Detail(
                f"{channels.channel_name(channel)}, asked for {load[channel]:.0%} of its rate", [channel // 2]
            )
            for channel in busiest(load)
        ]
        if details:
            yield Finding(Severity.NOTE, f"{text} Busiest: {details[0].text}.", details, 1)


def _oversubscription(audit: Audit) -> Iterator[Finding]:
    names = audit.channels.switch_names
    ratios = [f"{leaf.host_gbps / leaf.uplink_gbps:.3g}:1" for leaf in audit.leaves]
    details = [
        Detail(f"{names[leaf.switch]} is {ratio}, with {counted(leaf.hosts, 'host')}", switches=[leaf.switch])
        for leaf, ratio in zip(audit.leaves, ratios, strict=True)
    ]
    if len(set(ratios)) == 1:
        yield Finding(Severity.NOTE, f"Oversubscription is {ratios[0]} on every leaf.", details)
    elif ratios:
        text = (
            f"Oversubscription of the leaves is from {ratios[-1]} to {ratios[0]}. Worst: {details[0].text}."
        )
        yield Finding(Severity.NOTE, text, details, 1)


def part_name(channels: Channels, part: Part) -> str:
    return (
        channels.cable_name(part.cable) if part.cable is not None else channels.switch_names[part.switch or 0]
    )


def _failure(channels: Channels, failure: Failure) -> Detail:
    part = failure.part
    hosts = f" and {counted(failure.hosts_lost, 'host')}" if failure.hosts_lost else ""
    hosts += f", cutting off {failure.hosts_cut_off} on working switches" if failure.hosts_cut_off else ""
    return Detail(
        f"{part_name(channels, part)} takes {max(failure.loss, 0):.1%} of the bandwidth{hosts}",
        [] if part.cable is None else [part.cable],
        [] if part.switch is None else [part.switch],
    )


def _failures(audit: Audit) -> Iterator[Finding]:
    for kind in ("switch", "cable"):
        tried = [failure for failure in audit.failures if getattr(failure.part, kind) is not None]
        details = [_failure(audit.channels, failure) for failure in tried]
        cutting = [detail for detail, failure in zip(details, tried, strict=True) if failure.hosts_cut_off]
        if cutting:
            yield Finding(Severity.WARNING, f"The loss of one {kind} can split the fabric.", cutting)
        if details:
            text = (
                f"Costliest {kind} to lose ({len(details)} tried, routed again by {audit.routed_again_by}): "
                f"{details[0].text}."
            )
            yield Finding(Severity.NOTE, text, details, 1)


def _alternative(audit: Audit, export_command: str) -> Iterator[Finding]:
    if audit.alternative is None:
        return
    routing, ours = audit.alternative
    theirs = audit.whole
    figures = (
        f"bisection {ours.bisection.mean:.1%} against {theirs.bisection.mean:.1%}, "
        f"uniform traffic {ours.uniform:.0%} against {theirs.uniform:.0%}"
    )
    gain = ours.bisection.mean - theirs.bisection.mean
    better = gain > _WORTH_A_CHANGE or (
        gain > -_WORTH_A_CHANGE and ours.uniform - theirs.uniform > _WORTH_A_CHANGE
    )
    if audit.faults or not audit.deadlock_free:
        severity, claim = Severity.WARNING, "is complete and has no credit loop"
    else:
        severity, claim = (
            (Severity.WARNING, "would do better") if better else (Severity.OK, "would not do clearly better")
        )
    text = (
        f"Our best routing that OpenSM can load, {routing}, {claim}: {figures}. To write it: {export_command}"
    )
    yield Finding(severity, text)
