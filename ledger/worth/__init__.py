"""What tables and players are worth, and when something is off. Play depends on none of it."""
