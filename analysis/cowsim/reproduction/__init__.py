"""What `cowsim reproduce` does: get the results of some studies, and write their report."""

from cowsim.reproduction.gathering import Gathered, read_studies, run_studies
from cowsim.reproduction.writing import Written, write_studies

__all__ = ["Gathered", "Written", "read_studies", "run_studies", "write_studies"]
