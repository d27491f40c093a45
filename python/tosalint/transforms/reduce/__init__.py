"""Finds a small model that still shows a failure."""
