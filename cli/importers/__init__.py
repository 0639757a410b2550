"""The files that people bring: scripts, rule files and sheets, as their programs really save them."""
