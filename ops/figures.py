"""The one table in which the benchmarks, or the studies, give their figures."""

import platform
import sqlite3
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from importlib import import_module
from os import cpu_count
from pathlib import Path
from typing import NamedTuple


class Held(NamedTuple):
    """A figure that is held to a target."""

    measured: float
    wanted: str
    is_met: bool


Figures = Mapping[str, float | Held]


def at_least(target: float, measured: float) -> Held:
    return Held(measured, f"{target:g} or more", measured >= target)


def at_most(target: float, measured: float) -> Held:
    return Held(measured, f"{target:g} or less", measured <= target)


def _row(part: str, figure: str, measured: str, wanted: str = "") -> None:
    print(f"{part:10}{figure:84}{measured:>11}  {wanted}".rstrip(), flush=True)


def print_table(package: str, parts: Sequence[str]) -> None:
    """Of the parts that the command line names, or of all. Each is a module with a `measure`."""
    names, started = sys.argv[1:] or parts, time.monotonic()
    if unknown := set(names) - set(parts):
        sys.exit(f"There is no part {', '.join(sorted(unknown))}. They are: {', '.join(parts)}.")
    versions = f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    print(f"{platform.machine()}, {cpu_count()} cores, {versions}")
    _row("part", "figure", "measured", "wanted")
    for name in names:
        began = time.monotonic()
        # Beside the project, because /tmp may be memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
            figures: Figures = import_module(f"{package}.{name}").measure(Path(folder).resolve())
        for figure, found in {**figures, "this part took, seconds": time.monotonic() - began}.items():
            if isinstance(found, Held):
                _row(name, figure, f"{found.measured:,.2f}", found.wanted + ("" if found.is_met else ": MISSED"))
            else:
                _row(name, figure, f"{found:,.2f}")
    _row("all", "minutes", f"{(time.monotonic() - started) / 60:.1f}")
