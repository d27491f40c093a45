"""The TOSA dialect: a file for each family of ops."""
