import pandas as pd

from support import cowsim


def test_in_the_quick_study_steady_points_cover_the_long_run_and_stay_put(tmp_path):
    cowsim("reproduce", "coverage", "--quick", "-j", 1, "--out", tmp_path)
    points = pd.read_csv(tmp_path / "coverage.csv")
    steady = points[points.state == "steady"]
    assert len(steady) >= 30
    for name in ("latency", "totalLatency"):
        errors = (steady[name] - steady[f"{name}True"]) / steady[f"{name}Ci95"]
        assert (errors.abs() <= 1).mean() >= 0.9
        assert errors.std() > 0.25

    sweep = pd.read_csv(tmp_path / "coverage-moves.csv")
    assert sweep[sweep.state == "steady"].move.max() < 0.2
    assert sweep.move.max() > 1
