"""A table from opener to box count: its money, its players and its rounds."""
