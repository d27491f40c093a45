"""The version, in a file that any package can import."""

__version__ = "0.3.0"
