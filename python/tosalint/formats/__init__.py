"""Tells a file's format, and converts MLIR bytecode and .tosa flatbuffers."""
