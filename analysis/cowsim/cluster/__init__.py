"""Experiments on the network `Cluster`: what the commands and `cowsim.api` share."""
