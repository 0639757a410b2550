"""The settings, as people read them."""

from decimal import Decimal

from msgspec import Struct


class ShownGame(Struct):
    game: str
    pace: int | None
    edge_percent: Decimal | None

    def __str__(self) -> str:
        parts = [f"{self.pace} an hour"] if self.pace else []
        parts += [] if self.edge_percent is None else [f"edge {self.edge_percent}%"]
        return f"{self.game} ({', '.join(parts)})"


class ShownSettings(Struct):
    """Those that a manager may change."""

    chips: list[Decimal]
    manager_above: Decimal
    large_cash: Decimal
    large_win: Decimal
    large_cash_when: str
    low_tray_percent: int
    comp_percent: int
    pin_tries: int
    lock_minutes: int
    login_minutes: int
    typo_seconds: int
    minimum_age: int
    games: list[ShownGame]
    tolerance: Decimal
    controls: str
    accounts: list[str]
    """Each as NAME=CODE."""
    writers: str
    alert_result: Decimal
    alert_shortage: Decimal
    wait_minutes: int
    break_minutes: int
