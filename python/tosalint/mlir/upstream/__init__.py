"""Upstream's verifier and passes, and the words in which they complain."""
