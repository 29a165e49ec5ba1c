import networkx as nx
import pytest

from cowsim.errors import InputError
from cowsim.routing import ITB, analyse_routes, routing_overrides, write_route_table
from cowsim.topology import load_topology
from routing.route_support import is_deadlock_free, run, survey, with_hosts

PAIR = with_hosts([(0, 1)], 1)


def clockwise(graph, source, destination):
    return [(source + step) % len(graph) for step in range((destination - source) % len(graph) + 1)]


def clockwise_with_a_dateline(graph, source, destination):
    for switch in clockwise(graph, source, destination):
        yield switch
        if switch == 0 and switch not in (source, destination):
            yield ITB


def test_an_exported_table_simulates_like_the_routing_it_came_from(tmp_path):
    analyse_routes("random:8:1", "UD_ITB", out=tmp_path / "routes.csv")
    lines = ['**.routing = ${"UD_ITB", "TABLE"}', '*.mapper.importFile = "routes.csv"']
    points = run(tmp_path, "random:8:1", *lines, "*.monitor.messages = 2000").wide("monitor")
    assert points["fingerprint"].nunique() == 1
    assert points["itbsPerMessage"].min() > 0


def test_a_function_whose_routes_can_deadlock_is_refused_before_a_run(tmp_path):
    analysis, walks = survey(tmp_path, "ring:4", clockwise)
    assert not is_deadlock_free(walks)
    assert not analysis.deadlock_free
    assert len(analysis.cycle) == 4
    with pytest.raises(InputError, match="can deadlock"):
        run(tmp_path, "ring:4", *routing_overrides(tmp_path / "routes.csv"))


def test_an_itb_cuts_the_cycle(tmp_path):
    analysis, _ = survey(tmp_path, with_hosts(nx.cycle_graph(4), 1), clockwise_with_a_dateline)
    assert analysis.deadlock_free
    assert (analysis.mean_hops, analysis.mean_itbs) == pytest.approx((2, 3 / 12))
    assert analysis.minimal_fraction == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("algorithm", "cause"),
    [
        (lambda graph, a, b: [a, b], "switch 0 has no link to switch 2"),
        (lambda graph, a, b: [a, 1], "must start at the one and end at the other"),
        (lambda graph, a, b: [a, 1, ITB, b], "switch 1 has no host"),
    ],
)
def test_an_impossible_path_is_refused(tmp_path, algorithm, cause):
    with pytest.raises(InputError, match=cause):
        write_route_table(
            load_topology(with_hosts(nx.path_graph(3), [1, 0, 1])), algorithm, tmp_path / "a.csv"
        )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffSource;Destination;Route\r\n0;1;"1 0"\r\n;;\r\n1.0;0.0;1  0\r\n',
        "My routes\n\nroute\tnote\tdestination\tsource\n1 0\t\t1\t0\n# back\n1 0\ta, b\t0\t1",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    (tmp_path / "table.csv").write_bytes(text.encode())
    analyse_routes(PAIR, tmp_path / "table.csv", out=tmp_path / "read.csv")
    assert (tmp_path / "read.csv").read_text() == "source,destination,route\n0,1,1 0\n1,0,1 0\n"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("0,1,1 0", ":2: the file ends with no route from host 1 to host 0"),
        ("0,1,1 0\n0,1,1 0", ":3: a second route from host 0 to host 1"),
        ("0,2,1 0", ":2: '2' is not a host"),
        ("0,1", ":2: the row needs"),
        ("0,1,1 x", ":2: 'x' in the route"),
        ("0,1,0", ":2: the route ends at host 0"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, rows, cause):
    (tmp_path / "table.csv").write_text(f"source,destination,route\n{rows}\n")
    with pytest.raises(InputError, match=f"table.csv{cause}"):
        analyse_routes(PAIR, tmp_path / "table.csv")
