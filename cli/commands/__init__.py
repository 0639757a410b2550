"""The commands. Each parses its arguments, makes one call into `ledger`, and replies."""
