"""Builds the tree of modules and channels that NED types and an ini file describe."""
