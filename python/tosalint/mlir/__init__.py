"""The adapter to the MLIR bindings: a module to a graph, a patch to a module, binary files."""
