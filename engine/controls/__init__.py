"""Who must sign, who may not, and what stands before a sign-off."""
