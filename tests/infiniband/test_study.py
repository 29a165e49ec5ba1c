import pandas as pd


def test_the_quick_study_sets_itbs_beside_lanes(cli):
    cli("reproduce lanes --quick -j 1 --out out")
    points = pd.read_csv("out/lanes.csv")
    found = points[points["config"] == "LanesQuick"].set_index(["queueing", "routing"])
    voq = found.loc["voq"]
    assert voq["saturation"].idxmin() == "UD"
    assert (found.loc["fifo", "saturation"] <= voq["saturation"]).all()
    assert set(voq.index[voq["dataLanes"] > 1]) == {"DFSSSP", "MIN"}
    assert set(voq.index[voq["poolPeak"] > 0]) == {"UD_ITB", "QUEUE"}
