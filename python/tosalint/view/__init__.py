"""Pictures of a graph: DOT, SVG, and a page to explore it in."""
