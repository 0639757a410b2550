"""Entries as they are stored: their text, their hashes, and the check of their chain."""
