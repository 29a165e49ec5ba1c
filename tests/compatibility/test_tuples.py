"""A released named tuple keeps its length, so that programs can unpack and compare it."""

import copy
import importlib
import pickle

import pandas as pd
import pytest

from compatibility.release import recorded
from cowsim.topology import Link


def test_released_tuples_have_the_same_fields():
    today, released = {}, {}
    for module, names in recorded("surface")["python_names"].items():
        for name, arguments in names.items():
            if fields := getattr(getattr(importlib.import_module(module), name, None), "_fields", None):
                today[module, name] = list(fields)
                released[module, name] = arguments and arguments.replace("=", "").split()
    assert ("cowsim.routing.survey", "PortUse") in today
    assert {key: fields for key, fields in today.items() if released[key] not in (None, fields)} == {}


def test_a_link_is_six_values_that_carry_its_rate_and_delay():
    link, plain = Link(0, 1, 2, 3, 10, gbps=200, rate="4xHDR", nanoseconds=5), (0, 1, 2, 3, 10, 0)
    assert link == plain == link and plain in {link} and link != "link"
    assert (
        list(pd.DataFrame([link]))
        == list(link._asdict())
        == ["a", "b", "a_port", "b_port", "metres", "cycles"]
    )
    assert link != Link(*plain) == Link._make(plain) == link._replace(gbps=0, rate="", nanoseconds=0)
    for same in (pickle.loads(pickle.dumps(link)), copy.deepcopy(link), link._replace(a=0), eval(repr(link))):
        assert (same, same.gbps, same.rate, same.nanoseconds) == (link, 200, "4xHDR", 5)
    with pytest.raises(AttributeError):
        link.gbps = 100
