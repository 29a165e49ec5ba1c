"""The building blocks of a report, and writing them as one self-contained page."""

from cowsim.report.blocks import Block, Claim, DataFile, Figure, Headline, Note, Section, Table, Text
from cowsim.report.page import write_report

__all__ = [
    "Block",
    "Claim",
    "DataFile",
    "Figure",
    "Headline",
    "Note",
    "Section",
    "Table",
    "Text",
    "write_report",
]
