"""Rules that users give for ops of their own: signatures, and functions in a plugin."""
