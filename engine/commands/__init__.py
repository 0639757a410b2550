"""Everything that can be asked of the pit. Each command decides: it answers with writes, or refuses."""
