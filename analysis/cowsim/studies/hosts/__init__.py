"""The studies of what limits a host: GAMMA, Elan4 and MultiEdge, and the fits of their constants."""
