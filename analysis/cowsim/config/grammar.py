"""Forwards to `cowsim.ned.grammar`, which is slow to import and so is not loaded with the others."""

import sys

from cowsim.ned import grammar

sys.modules[__name__] = grammar
