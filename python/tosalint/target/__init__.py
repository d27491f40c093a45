"""What a TOSA target allows, and the least one that a model needs."""
