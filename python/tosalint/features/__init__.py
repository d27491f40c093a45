"""A file for each job. Each takes the result of an analysis, and gives a patch or a table."""
