"""Codes with their explanations, the diagnostic record and the output formats."""
