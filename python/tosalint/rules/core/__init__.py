"""What rules are written with, and the registry of all of them."""
