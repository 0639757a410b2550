"""`python -m ops.studies [PART...]` runs the named studies, or all of them."""

from ops.figures import print_table

PARTS = ("suspects", "skimming", "watch", "hole_card", "verdicts", "patient", "month")

if __name__ == "__main__":
    print_table("ops.studies", PARTS)
