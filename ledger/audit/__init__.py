"""Proving the log, and explaining its variances."""
