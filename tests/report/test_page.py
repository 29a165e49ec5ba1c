import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

from cowsim.campaign.processes import forked_map
from cowsim.report import Claim, DataFile, Figure, Note, Section, Table, Text, write_report
from cowsim.report.style import new_figure

MARKUP = '<script>alert("x")</script>'


def page(tmp_path, *blocks, title="Report"):
    write_report(tmp_path, title, [Section(title, blocks)])
    return (tmp_path / "report.html").read_text()


def test_text_stays_text_in_every_block(tmp_path):
    frame = pd.DataFrame({MARKUP: [MARKUP]})
    blocks = [Text(f"`{MARKUP}`"), Note(MARKUP, MARKUP), Claim(MARKUP, True, MARKUP), Table(frame, MARKUP)]
    html = page(tmp_path, *blocks, Figure("a", new_figure()[0], MARKUP), title=MARKUP)
    assert "<script" not in html
    assert "<code>&lt;script&gt;" in html


def test_page_needs_no_other_file(tmp_path):
    html = page(tmp_path, Figure("curve", new_figure()[0]))
    assert re.findall(r'src="(.{10})', html) == ["data:image"]
    assert sorted(path.name for path in (tmp_path / "figures").iterdir()) == ["curve.png", "curve.svg"]


def test_claims_are_marked_and_counted(tmp_path):
    html = page(tmp_path, Claim("a", np.True_), Claim("b", np.False_), Claim("c", None))
    assert re.findall(r'class="verdict \w+">([^<]+)', html) == ["Holds", "Does not hold", "Not tested"]
    assert "1 of 2 claims hold, 1 not tested" in html


def test_data_files_of_one_name_are_joined_and_hold_no_formula(tmp_path):
    first, second = pd.DataFrame({"a": ["=1+1"], "b": [-2]}), pd.DataFrame({"a": ["-1.5"], "b": [3]})
    page(tmp_path, DataFile("x.csv", first), DataFile("x.csv", second))
    assert (tmp_path / "x.csv").read_text() == "a,b\n'=1+1,-2\n-1.5,3\n"


def test_a_failed_write_leaves_the_earlier_report(tmp_path):
    table = DataFile("x.csv", pd.DataFrame({"a": [1]}))
    before = page(tmp_path, table)
    (tmp_path / "blocked").write_text("a file where a folder is needed")
    with pytest.raises(OSError):
        page(tmp_path, DataFile("x.csv", table.frame + 1), DataFile("blocked/y.csv", table.frame))
    assert (tmp_path / "report.html").read_text() == before
    assert (tmp_path / "x.csv").read_text() == "a\n1\n"


def test_figures_drawn_by_workers_equal_those_drawn_here(tmp_path):
    def files(folder, **how):
        blocks = [Figure(f"f{slope}", new_figure(panel=(2, 1))[0]) for slope in (1, 2)]
        for slope, block in enumerate(blocks):
            block.figure.axes[0].plot([0, 1], [0, slope])
            block.figure.axes[0].xaxis.set_major_formatter(lambda x, _: f"{x:g}")  # cannot be pickled
        return [file.read_bytes() for file in write_report(folder, "t", [Section("s", blocks)], **how)]

    assert files(tmp_path / "a") == files(tmp_path / "b", map_figures=partial(forked_map, workers=2))
