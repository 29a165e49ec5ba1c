"""Forwards to `cowsim.manifest.variants`."""

from cowsim.manifest.variants import Variants as Profiles

__all__ = ["Profiles"]
