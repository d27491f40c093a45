"""Documents, settings, and the one place that orders the stages."""
