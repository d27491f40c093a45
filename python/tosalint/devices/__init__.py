"""Asks the compiler of a device whether it runs a model."""
