"""The part of the study `routings` that holds UD_ITB_STAGED to its promises."""

import pandas as pd

from cowsim.report import Block, Claim, DataFile, Table

CONFIGS = ("StagedOverload", "StagedLatency", "StagedPatterns", "StagedNetworks")

_STAGED = "UD_ITB_STAGED"
_CASE = ["bytes", "switches"]
_NETWORK = [*_CASE, "topology"]
_MIDDLE_LOADS_END = 0.8  # of UD_ITB's saturation
_EXPORTED = ["config", "number", "run", "seedset", *_NETWORK, "shape", "pattern", "routing", "state"]
_MEASURES = ["saturation", "offered", "accepted", "totalLatency", "totalLatencyCi95", "poolPeak"]


def blocks(points: pd.DataFrame) -> list[Block]:
    config = points["config"].str.removesuffix("Quick")
    overload, latency, patterns, networks = (points[config == name] for name in CONFIGS)
    found: list[Block] = []
    if set(overload["routing"]) == {"UD_ITB", _STAGED}:
        found += _overload(overload)
        if _STAGED in set(latency["routing"]):
            found += _middle_loads(latency, overload[overload["routing"] == "UD_ITB"])
    elsewhere = pd.concat([patterns, networks])
    if {"UD_ITB", _STAGED} <= set(elsewhere["routing"]):
        found += _elsewhere(elsewhere)
    if found:
        runs = points[config.isin(CONFIGS)].reindex(columns=[*_EXPORTED, *_MEASURES])
        found.append(
            DataFile("routings-staged.csv", runs, "Loads in flits/ns/host, times in ns, pools in B.")
        )
    return found


def _table(frame: pd.DataFrame, caption: str) -> Table:
    rows = frame.round(2).reset_index()
    rows = rows.astype({name: int for name in _CASE if name in rows})
    return Table(rows.rename(columns=lambda name: name[0].upper() + name[1:]), caption)


def _overload(searches: pd.DataFrame) -> list[Block]:
    searches = searches.assign(kept=searches["accepted"] / searches["saturation"])
    by_routing = searches.pivot(index=_NETWORK, columns="routing", values=["saturation", "kept", "poolPeak"])
    by_routing = by_routing.dropna()
    gains = (by_routing["saturation", _STAGED] / by_routing["saturation", "UD_ITB"]).groupby(_CASE)
    kept = by_routing["kept", _STAGED]
    fullest = by_routing["poolPeak", _STAGED].max() / 1024
    summary = pd.DataFrame(
        {
            "networks": gains.count(),
            "mean gain": gains.mean(),
            "least gain": gains.min(),
            "kept in overload, at least": kept.groupby(_CASE).min(),
            "the same for UD_ITB": by_routing["kept", "UD_ITB"].groupby(_CASE).min(),
            "fullest pool (KiB)": by_routing["poolPeak", _STAGED].groupby(_CASE).max() / 1024,
            "UD_ITB's (KiB)": by_routing["poolPeak", "UD_ITB"].groupby(_CASE).max() / 1024,
        }
    )
    return [
        _table(
            summary,
            f"{_STAGED}'s saturation throughput over UD_ITB's, and the share of its own that each still "
            "delivers when offered three times as much.",
        ),
        Claim(
            f"{_STAGED} carries at least 1.5 times UD_ITB's load.",
            bool(gains.mean().min() >= 1.5),
            f"The means are {gains.mean().min():.2f} to {gains.mean().max():.2f}.",
        ),
        Claim(
            f"Offered three times its saturation, {_STAGED} still delivers 85% of it.",
            bool(kept.min() >= 0.85),
            f"The least on {len(kept)} networks is {kept.min():.0%}.",
        ),
        Claim(
            "No pool then fills past a quarter of its 512 KiB.",
            bool(fullest <= 128),
            f"The fullest holds {fullest:.0f} KiB.",
        ),
    ]


def _middle_loads(points: pd.DataFrame, rival_searches: pd.DataFrame) -> list[Block]:
    limits = rival_searches[[*_NETWORK, "saturation"]].rename(columns={"saturation": "limit"})
    points = points.merge(limits, on=_NETWORK)
    latencies = points.pivot(index=[*_NETWORK, "step"], columns="routing", values="totalLatency")
    ours = points[points["routing"] == _STAGED].set_index([*_NETWORK, "step"])
    ratios = latencies[_STAGED] / latencies.drop(columns=_STAGED).min(axis=1)
    ratios = ratios.reindex(ours.index)[ours["offered"] <= _MIDDLE_LOADS_END * ours["limit"]].dropna()
    if ratios.empty:
        return []
    summary = ratios.groupby(_CASE).agg(["count", "mean", "max"]).rename(columns={"count": "points"})
    return [
        _table(
            summary,
            f"{_STAGED}'s total latency over the better of UD's and UD_ITB's, at loads up to "
            f"{_MIDDLE_LOADS_END:.0%} of UD_ITB's saturation.",
        ),
        Claim(
            f"At those loads {_STAGED} takes at most 1.15 times as long as the better of the two.",
            bool(ratios.max() <= 1.15),
            f"The worst of {len(ratios)} points is {ratios.max():.2f}.",
        ),
    ]


def _elsewhere(searches: pd.DataFrame) -> list[Block]:
    loads = searches.pivot(index=["shape", "pattern", "bytes"], columns="routing", values="saturation")
    gains = loads.drop(columns="UD_ITB").div(loads["UD_ITB"], axis=0)
    return [
        _table(gains, "Saturation throughput over UD_ITB's, under other traffic and on other networks."),
        Claim(
            f"There too, {_STAGED} carries at least 97% of what UD_ITB does.",
            bool(gains[_STAGED].min() >= 0.97),
            f"The least of {len(gains)} cases is {gains[_STAGED].min():.2f}.",
        ),
    ]
