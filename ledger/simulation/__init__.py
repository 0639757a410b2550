"""Seeded shifts on a simulated clock, through the real write path."""
