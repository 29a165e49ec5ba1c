"""The limits of a workload, which the models share."""

MOST_RANKS = 2**22
MOST_BYTES = 2**40
MOST_SECONDS = 10**6  # of one computation
LARGEST_TAG = 2**31 - 1
LONGEST_LINE = 2**24
