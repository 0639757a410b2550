"""Amounts, the books, and the reconciliation of counts against the log."""
