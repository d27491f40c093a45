"""Pipelines that mix tosalint's passes with upstream's."""
