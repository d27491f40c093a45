"""Plain records of ops, values and regions, with no MLIR object inside."""
