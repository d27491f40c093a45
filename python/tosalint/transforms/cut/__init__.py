"""Makes a part of a model a model of its own."""
