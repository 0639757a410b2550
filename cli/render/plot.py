"""A chart's geometry, in fractions of its frame: x from the left, y from the top."""

from datetime import datetime, timedelta
from decimal import Decimal
from math import ceil, floor

from msgspec import Struct

from cli.render.cells import show, spans_days
from cli.render.document import Chart, Ranges

NOTHING = "Nothing to draw."

_DAY = 24 * 60
_MINUTES = (1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 720, _DAY)


class Plot(Struct, frozen=True):
    points: list[tuple[float, float]]
    zero: float
    amounts: list[tuple[float, str]]
    """Round amounts at even steps from the top to the bottom, zero among them."""
    times: list[tuple[float, str]]
    summary: str


def plot(chart: Chart) -> Plot | None:
    if not chart.points:
        return None
    points = sorted(chart.points, key=lambda point: point[0].timestamp())
    first, last = points[0][0], points[-1][0]
    seconds = last.timestamp() - first.timestamp()
    amounts = _round_amounts([amount for _, amount in points])

    def x(time: datetime) -> float:
        return (time.timestamp() - first.timestamp()) / seconds if seconds else 0.5

    def y(amount: Decimal) -> float:
        return float((amounts[0] - amount) / (amounts[0] - amounts[-1]))

    return Plot(
        points=[(x(time), y(amount)) for time, amount in points],
        zero=y(Decimal(0)),
        amounts=[(y(amount), show(amount)) for amount in amounts],
        times=[(x(time), label) for time, label in _round_times(first, last) if 0 <= x(time) <= 1],
        summary=_summary(points, chart.daily),
    )


class Bar(Struct, frozen=True):
    label: str
    value: str
    word: str
    at: float
    low: float
    high: float
    stands_out: bool


def bars(ranges: Ranges) -> list[Bar]:
    """One scale for all, with zero in the middle. A value far beyond every range is drawn at the edge."""
    widest = max(spread.reach for spread in ranges.spreads)
    furthest = max(abs(spread.value) for spread in ranges.spreads)
    edge = max(widest, min(furthest, 4 * widest) if widest else furthest) or Decimal(1)

    def x(amount: Decimal) -> float:
        return float(min(max(amount / edge, Decimal(-1)), Decimal(1)) + 1) / 2

    return [
        Bar(
            show(each.label),
            show(each.value, signed=True),
            each.word,
            x(each.value),
            x(-each.reach),
            x(each.reach),
            each.word == "investigate",
        )
        for each in ranges.spreads
    ]


def _round_amounts(amounts: list[Decimal]) -> list[Decimal]:
    low, high = min(*amounts, Decimal(0)), max(*amounts, Decimal(0))
    if low == high:
        return [Decimal(1), Decimal(0), Decimal(-1)]
    rough = (high - low) / 4
    steps = (Decimal(digit).scaleb(rough.adjusted()) for digit in (1, 2, 5, 10))
    step = next(step for step in steps if step >= rough).normalize()
    return [step * n for n in range(ceil(high / step), floor(low / step) - 1, -1)]


def _round_times(first: datetime, last: datetime) -> list[tuple[datetime, str]]:
    rough = (last - first) / timedelta(minutes=8)
    minutes = next((step for step in _MINUTES if step >= rough), ceil(rough / _DAY) * _DAY)
    step = timedelta(minutes=minutes)
    midnight = first.replace(hour=0, minute=0, second=0, microsecond=0)
    steps = range(ceil((first - midnight) / step), floor((last - midnight) / step) + 1)
    times = [midnight + step * n for n in steps] or [first]
    pattern = "%b %d" if minutes >= _DAY else "%a %H:%M" if spans_days([first, last]) else "%H:%M"
    return [(time, f"{time:{pattern}}") for time in times]


def _summary(points: list[tuple[datetime, Decimal]], daily: bool) -> str:
    dated = spans_days(time for time, _ in points)

    def at(point: tuple[datetime, Decimal]) -> str:
        return show(point[1]) + (f" on {point[0].date()}" if daily else f" at {show(point[0], dated=dated)}")

    high, low = max(points, key=lambda point: point[1]), min(points, key=lambda point: point[1])
    if high[1] == low[1]:
        return f"{show(high[1])} throughout." if len(points) > 1 else f"{at(high)}."
    return f"High {at(high)}, low {at(low)}, last {at(points[-1])}."
