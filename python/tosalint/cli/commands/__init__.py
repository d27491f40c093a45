"""A file for each subcommand of `tosalint`."""
