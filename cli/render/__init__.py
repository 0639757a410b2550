"""One renderer a format, for every report."""
