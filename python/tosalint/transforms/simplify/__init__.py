"""Rewrites that keep the signature and the values, and leave fewer ops."""
