"""Telling the slips of honest keying from faults and theft. docs/variances.md explains the method."""
