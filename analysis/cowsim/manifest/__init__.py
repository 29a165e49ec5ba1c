"""Writes a built network as the manifest that the embedded kernel runs."""

from cowsim.manifest.resolving import Manifest, resolve

__all__ = ["Manifest", "resolve"]
