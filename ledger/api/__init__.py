"""All that passes between a door and the service. It is plain data, and each piece survives a trip through JSON."""
