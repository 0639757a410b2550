"""Turns of phrase that several kinds of event share."""

from engine.money import Currency
from engine.streams.day import day_of


def because(reason: str | None) -> str:
    return f" Reason: {reason}" if reason else ""


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def arrived(amount: int, sent: int, currency: Currency) -> str:
    return currency.show(amount) + ("" if amount == sent else f", though {currency.show(sent)} was sent")


def off_by(variance: int, currency: Currency) -> str:
    return f"{currency.show(abs(variance))} {'short' if variance < 0 else 'over'}"


def left_open(shift: str) -> str:
    return (
        f"Shift {shift} is still open, so today's play is booked to gaming day {day_of(shift)}. "
        "Open today's shift, roll the tables into it, and close the old one."
    )


def entries(first: int, last: int) -> str:
    return f"entry {first}" if first == last else f"entries {first} to {last}"
