"""Ini files: reading them as OMNeT++ does, listing their runs, and writing a described run as one."""
