"""A model of the user's own cluster, fitted to a benchmark. The plot is in `cowsim.calibrate.plot`."""

from cowsim.calibrate.calibration import Calibration, calibrate
from cowsim.calibrate.formats import read_measurement
from cowsim.calibrate.measurement import Measurement

__all__ = ["Calibration", "Measurement", "calibrate", "read_measurement"]
