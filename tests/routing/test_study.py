import pandas as pd

from cowsim.routing import ROUTINGS
from support import cowsim


def test_the_quick_study_sets_every_routing_beside_the_bounds(tmp_path):
    cowsim("reproduce", "routings", "--quick", "-j", 1, "--out", tmp_path)
    found = pd.read_csv(tmp_path / "routings.csv", index_col="routing")
    assert set(found.index) == {*ROUTINGS, "UD_ITB_QUEUE, plain"}
    assert found["saturation"].idxmax().startswith(("UD_ITB_QUEUE", "UD_ITB_STAGED"))
    found = found.loc[list(ROUTINGS)]
    assert (found["saturation"] < found["routeBound"]).all()
    assert (found["routeBound"] <= found["lpBound"]).all()

    costs = pd.read_csv(tmp_path / "routings-costs.csv").groupby("routing")["hostLinkUse"].max()
    assert costs["UD_ITB_QUEUE, plain"] > costs["UD_ITB_QUEUE"] > costs["UD_ITB"]
    assert "Does not hold" not in (tmp_path / "report.html").read_text()
