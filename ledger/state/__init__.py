"""The pit at one position of the log: the writer's own, a reader's snapshot, or the audit's replay."""
