"""The commands `tosalint` and `tosalint-opt`."""
