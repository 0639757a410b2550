"""How often chance alone does as much."""

from math import erfc, exp, lgamma, log, log1p, sqrt

from msgspec import Struct


def normal_tail(deviations: float) -> float:
    return erfc(deviations / sqrt(2)) / 2


def binomial_tail(hits: int, tries: int, chance: float) -> float:
    """The chance of at least so many hits."""
    if hits <= 0 or chance >= 1:
        return 1
    ways, hit, miss, total = lgamma(tries + 1), log(chance), log1p(-chance), 0.0
    for count in range(hits, tries + 1):
        term = exp(ways - lgamma(count + 1) - lgamma(tries - count + 1) + count * hit + (tries - count) * miss)
        total += term
        if count > tries * chance and term <= total * 1e-12:
            break
    return min(total, 1)


class Scatter(Struct, gc=False):
    """Pairs of numbers, kept as their means and their sums of products about those means."""

    points: int = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    yy: float = 0
    xy: float = 0

    def add(self, x: float, y: float) -> None:
        self.points += 1
        dx, dy = x - self.x, y - self.y
        self.x += dx / self.points
        self.y += dy / self.points
        self.xx += dx * (x - self.x)
        self.yy += dy * (y - self.y)
        self.xy += dx * (y - self.y)
