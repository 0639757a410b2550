"""The only way in: execute, preview, query and subscribe."""
