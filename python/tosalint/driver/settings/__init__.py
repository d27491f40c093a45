"""What a user can choose, in flags or in the settings file."""
