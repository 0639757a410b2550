"""The sample of the surveillance tape: what to draw, what the checks prove, and whom their differences follow."""
