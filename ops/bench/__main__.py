"""`python -m ops.bench [NAME...]` runs the named benchmarks, or all but the studies, which `studies` stands for."""

import platform
import sqlite3
import sys
import tempfile
from importlib import import_module
from os import cpu_count
from pathlib import Path

BENCHMARKS = (
    "log",
    "commands",
    "casino",
    "server",
    "floor",
    "pages",
    "console",
    "memory",
    "age",
    "upkeep",
    "suspects",
    "skimming",
    "watch",
)
STUDIES = ("verdicts", "patient", "month", "hole_card")
"""These play whole floors for their statistics, and take long."""

if __name__ == "__main__":
    names = STUDIES if sys.argv[1:] == ["studies"] else sys.argv[1:] or BENCHMARKS
    if unknown := set(names) - {*BENCHMARKS, *STUDIES}:
        sys.exit(f"There is no benchmark {', '.join(unknown)}. They are: {', '.join(BENCHMARKS + STUDIES)}.")
    print(
        f"{platform.machine()}, {cpu_count()} cores, Python "
        f"{platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )
    for name in names:
        print(f"\n{name}", flush=True)
        # Beside the project, because /tmp may be memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
            for figure, measured in import_module(f"ops.bench.{name}").measure(Path(folder).resolve()).items():
                print(f"  {figure:84}{measured:12,.2f}", flush=True)
