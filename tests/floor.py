"""A casino that tests drive through the command line, in this process and on a clock of their own."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from hashlib import sha256
from pathlib import Path

from cli.app.dispatch import execute
from cli.app.reply import show, to_json
from cli.app.script import split
from cli.client.connecting import connect
from cli.client.session import Options, Session
from engine.refusal import Refusal
from ledger.api.wire import is_a_server
from ledger.service.service import Service

PIN = "730195"
STAFF = {
    "mia": "manager", "bob": "boss", "bea": "boss", "dan": "dealer", "eve": "dealer", "fay": "dealer",
    "cara": "cashier", "rick": "runner", "cora": "counter", "cole": "counter", "ada": "auditor",
}  # fmt: skip
OPENER = 32_000
PITBOOK = str(Path(sys.executable).with_name("pitbook"))


def chips(total):
    """Any tray that is worth this much."""
    hundreds, rest = divmod(Decimal(str(total)), 100)
    return f"100x{hundreds:.0f},0.5x{rest * 2:.0f}"


def nobody_types(what, variable):
    raise Refusal("pin-needed", f"{what} is needed. Set {variable}.")


def process(*arguments, **options):
    """The installed command, in a process of its own and with no terminal."""
    options = {"capture_output": True, "text": True, "start_new_session": True, "timeout": 120} | options
    return subprocess.run([PITBOOK, *map(str, arguments)], check=False, **options)


ON_THE_SERVER = ("init", "backup", "restore", "copy", "db", "rebuild", "doctor", "simulate", "demo")


def _connect(address, now, draw):
    if is_a_server(address):
        return connect(address, now)
    return Service(address, now=now, open_to_readers=True, draw=draw)


class Floor:
    """Call it with a command line, which must succeed. bob acts unless the line says otherwise."""

    def __init__(self, database, actor="bob", draw=None):
        self.database, self.actor = database, actor
        self.file = database
        """Where `database` is a server's address, this is what it serves."""
        self.now = datetime(2026, 6, 12, 8, tzinfo=UTC)  # 10:00 at the casino
        self.session = Session(nobody_types, now=lambda: self.now, connect=partial(_connect, draw=draw))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.session.close()

    @property
    def service(self):
        self.session.options = Options(db=self.database)
        return self.session.client

    def wait(self, **time):
        self.now += timedelta(**time)

    def reply(self, line):
        self.wait(seconds=1)
        is_upkeep = is_a_server(self.database or "") and line.partition(" ")[0] in ON_THE_SERVER
        options = Options(db=self.file if is_upkeep else self.database, actor=self.actor)
        return execute(self.session, split(line), options)

    def attempt(self, line):
        """The exit status, and the JSON as another program would read it."""
        reply = self.reply(line)
        return reply.status, json.loads(to_json(reply.data))

    def __call__(self, line, status=0):
        ended, answer = self.attempt(line)
        assert ended == status, answer
        return answer

    def refused(self, line, status=3):
        """The refusal's code."""
        return self(line, status)["error"]["code"]

    def screen(self, line):
        """What a person would see."""
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as seen, redirect_stderr(seen):
            show(self.reply(line), as_json=False)
            seen.flush()
            return seen.buffer.getvalue().decode()

    def found(self, currency="EUR", denominations="0.5,1,2.5,5,25,100,500,1000"):
        self(
            f'init --casino "Example Casino" --currency {currency} --timezone Europe/Tirane --day-starts 06:00 '
            f"--chips {denominations} --manager mia"
        )
        for name, role in list(STAFF.items())[1:]:
            self(f"staff add {name} --role {role} --as mia")
        return self

    def open(self, table, dealer, options=""):
        limits = "" if "--min" in options else "--min 5 --max 500"
        return self(f"table open {table} {limits} --dealer {dealer} --chips {chips(OPENER)} --sign {dealer} {options}")

    def close(self, table="BJ1", closer=OPENER, box=0, dealer="dan"):
        """Close a table, count its box, and answer with its line of the shift's report."""
        shift = self(f"table close {table} --chips {chips(closer)} --sign {dealer}")["shift"]
        self(f"drop count {table} --cash {box} --shift {shift} --as cora --sign cole")
        return self.sheet(table, shift)

    def sheet(self, table="BJ1", shift=""):
        return [row for row in self(f"report shift {shift}")["tables"] if row["table"] == table][-1]

    @property
    def head(self):
        return self("status")["head"]["position"]


def sealed_by(seal):
    """The options that check a seal whose key the casino has not recorded."""
    key = bytes.fromhex(json.loads(Path(seal).read_bytes())["key"])
    return f"--seal {seal} --signer {sha256(key).hexdigest()[:32]}"
