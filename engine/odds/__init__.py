"""What a rule set is worth, by exact analysis. Play does not depend on it."""
