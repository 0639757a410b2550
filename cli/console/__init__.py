"""The console.

Textual owns the terminal. One worker thread owns everything else, and takes the keys from one queue: the input line,
the dialogs and the service see them strictly in order, whatever is on the screen by the time that a key's turn comes.
"""
