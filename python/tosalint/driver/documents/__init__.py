"""A module as the driver sees it, be it a file's text or a live module."""
