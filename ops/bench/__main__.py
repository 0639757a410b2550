"""`python -m ops.bench [NAME...]` runs the named benchmarks, or all of them."""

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
    "console",
    "memory",
    "age",
    "upkeep",
    "suspects",
    "skimming",
    "watch",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. They are: {', '.join(BENCHMARKS)}.")
    print(
        f"{platform.machine()}, {cpu_count()} cores, Python "
        f"{platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}", flush=True)
        # Beside the project, because /tmp may be memory, where a sync costs nothing.
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=".") as folder:
            for figure, measured in import_module(f"ops.bench.{name}").measure(Path(folder).resolve()).items():
                print(f"  {figure:84}{measured:12,.2f}", flush=True)
