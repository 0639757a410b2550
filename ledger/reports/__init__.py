"""Each report's figures, from one snapshot. How they are laid out is the business of whoever shows them."""
