"""Rewrites what a target does not allow, where the values stay the same."""
