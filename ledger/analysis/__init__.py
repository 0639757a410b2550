"""Numbers only: odds, ratings, luck, leads and suspects. Play depends on none of it."""
