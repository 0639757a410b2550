"""The states have new fields, so the upgrade must remake the lookups."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
