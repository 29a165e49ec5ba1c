"""The studies of programs: how well collectives are predicted, and what ITBs do for programs."""
