"""What changes a model. Each transform has one entry point."""
