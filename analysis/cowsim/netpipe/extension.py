"""Forwards to `cowsim.campaign.extension`."""

from cowsim.campaign.extension import Extension, inet_extension

__all__ = ["Extension", "inet_extension"]
