"""`python -m ops.bench [PART...]` runs the named benchmarks, or all of them."""

from ops.figures import print_table

PARTS = ("log", "cores", "commands", "console", "floor", "server", "pages", "growth", "age", "upkeep")

if __name__ == "__main__":
    print_table("ops.bench", PARTS)
