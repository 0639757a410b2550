"""Each report's figures, set out in titled sections. Nothing is worked out here."""
