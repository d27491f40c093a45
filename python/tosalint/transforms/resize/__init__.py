"""Moves a static model to other input sizes, or refuses."""
