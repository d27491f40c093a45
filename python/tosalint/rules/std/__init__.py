"""Ops of the standard dialects."""
