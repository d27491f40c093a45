"""The one way to change a graph: the rewriter, its builder, and patterns."""
