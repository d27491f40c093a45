"""A builder for each TOSA op. It infers the result types, and returns the `ir.Value` or a tuple.

An op goes to the current insertion point, or to `ip`. If it would be invalid, the builder raises
`tosalint.DiagnosticError` and inserts nothing.

A tensor is a value or a NumPy array, and a shape is a value or a list. An attribute is a Python
value or an `ir.Attribute`. `out_type` is the result's element type, or its spelling.
"""

from tosalint.build.builders import BUILDERS

# Editors and type checkers read these from __init__.pyi, which `make docs` generates.
globals().update(BUILDERS)
globals()["yield"] = BUILDERS["yield_"]
__all__ = sorted(BUILDERS)
