"""Symbolic sizes in exact integers. Nothing here knows an op."""
