"""One round of blackjack. It knows nothing of trays, players or where cards come from."""
