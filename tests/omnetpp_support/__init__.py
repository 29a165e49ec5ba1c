"""Runs the same job on both kernels, and reads what each wrote."""
