"""Chooses the order of the axes in which each op works, so that the fewest transposes remain."""
