"""Numbers only: odds, ratings, luck, game protection and likely causes. Play depends on none of it."""
