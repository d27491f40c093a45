"""`tosalint-opt`."""
