"""Reads TOSA from before 1.0 as the graph of today that computes the same."""
