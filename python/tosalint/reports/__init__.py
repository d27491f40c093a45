"""What describes a model: its legal sizes, shapes, costs and memory."""
