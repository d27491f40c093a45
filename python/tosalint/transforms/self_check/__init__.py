"""How a rewrite that should keep the values finds out that it has, before it is written."""
