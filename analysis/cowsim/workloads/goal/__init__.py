"""GOAL schedules, as LogGOPSim, Schedgen and ATLAHS have them.

A schedule has millions of lines, so numpy scans a chunk of them at once. That works on one spelling of each
statement, which is the one that generators write; `syntax` rewrites a chunk that has any other.
"""

from cowsim.workloads.goal.reading import convert_goal

__all__ = ["convert_goal"]
