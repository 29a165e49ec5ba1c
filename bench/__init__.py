"""The benchmark: whole processes, timed in one run and compared as ratios."""
