"""The only code that touches the MLIR bindings: load, read a graph, write back."""
