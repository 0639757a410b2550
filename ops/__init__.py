"""Running Pitbook for real, and measuring it. Not part of the installed package."""
