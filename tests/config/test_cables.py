"""A loop over a wiring table is read by columns. The same loop, run pass by pass, is the oracle."""

import pytest

from config.projects import records, refusal, resolve
from cowsim.building import connections

NETWORK = """
simple Box {{ @model(Box); gates: inout port[]; }}
channel Wire extends ned.DelayChannel {{ double gbps = default(0); }}
network N {{
    parameters: string topology = "random:16:1";
    submodules: box[{boxes}]: Box {{ gates: port[{ports}]; }}
    connections allowunconnected:
        for i={first}..wiringCount("link")-{last} {{
            box[wiringField("link", i, "a")].port[wiringField("link", i, "{port}")] <--> Wire {{ {channel} }}
            <--> box[wiringField("link", i, "{far}")].port[wiringField("link", i, "bPort")];
        }}
}}
"""
USUAL = {"boxes": 16, "ports": 8, "first": 0, "last": 1, "port": "aPort", "far": "b", "channel": ""}


def both_ways(monkeypatch, outcome):
    by_columns = outcome()
    monkeypatch.setattr(connections, "cables", lambda *_: None)
    return by_columns, outcome()


@pytest.mark.parametrize(
    ("ini", "changes"),
    [
        ("", {}),
        ("", {"first": 3, "last": 5}),
        ("", {"channel": 'delay = wiringField("link", i, "b") % 3 * 1ns;'}),
        ("", {"channel": "gbps = i;"}),
        ("", {"channel": 'gbps = fullName() == "channel" ? 1 : 2;'}),
        ("*.box[9].port$o[*].channel.delay = 7ns\n*.box[*].port$o[6].channel.gbps = 5", {}),
    ],
)
def test_the_same_network(tmp_path, monkeypatch, ini, changes):
    ned = NETWORK.format(**USUAL | changes)
    fast, plain = both_ways(monkeypatch, lambda: resolve(tmp_path, ini, ned))
    assert len(records(fast, "link")) > 40
    assert fast.model_text == plain.model_text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ports": "index == 12 ? 5 : 8"}, "the gate vector has size 5"),
        ({"boxes": 15}, "there is no box[15]"),
        ({"port": "cycles"}, "already connected"),
        ({"far": "a"}, "already connected"),
        ({"last": 0}, "has no row"),
        ({"first": -1}, "has no row -1"),
        ({"port": "name"}, "has no column"),
    ],
)
def test_the_same_refusal(tmp_path, monkeypatch, changes, cause):
    ned = NETWORK.format(**USUAL | changes)
    fast, plain = both_ways(monkeypatch, lambda: refusal(tmp_path, "", ned))
    assert cause in fast
    assert fast == plain
