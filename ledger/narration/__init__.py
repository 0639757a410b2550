"""Each event in a sentence. Answers, the log, replays and the exception report all speak through here."""
