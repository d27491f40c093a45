"""Gives the verdict on a module, and commits a change only after a check."""
