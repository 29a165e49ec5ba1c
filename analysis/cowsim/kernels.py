"""The two kernels that run the models."""

from enum import StrEnum


class Kernel(StrEnum):
    EMBEDDED = "embedded"
    OMNETPP = "omnetpp"
