"""Proving who someone is. Nothing else hashes a PIN or makes a principal."""
