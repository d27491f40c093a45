"""MLIR text: the one reader, the spellings of an op, and a patch as edits."""
