"""Each kind of stream but a table's: its events, its state, and how the one changes the other."""
