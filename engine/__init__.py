"""The rules of the game and of the pit. Pure: no I/O, no clock, no randomness, no SQL."""
