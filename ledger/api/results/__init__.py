"""What the service answers. Amounts are Decimals, times are the casino's, and None is unknown."""
