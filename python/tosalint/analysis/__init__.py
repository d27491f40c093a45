"""Runs the rules over a graph, and draws conclusions from what they state."""
