"""From a command line to a reply. One-shots, scripts and the console share it."""
