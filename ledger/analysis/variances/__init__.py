"""Telling honest keying errors from faults and theft. docs/variances.md explains the method."""
