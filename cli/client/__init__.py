"""This terminal's side of the service: its connection, its session and its credentials."""
