"""A throwaway PostgreSQL cluster on loopback, for the tests and the benchmarks.

with Cluster() as cluster:
    url = cluster.new_database()
"""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Self

import psycopg

HOST = "127.0.0.1"
SUPERUSER = "postgres"
PATIENCE = 60


def binaries() -> Path | None:
    """The folder that has the server: from PATH, from pg_config, or Debian's newest."""
    folders = [Path(initdb).resolve().parent] if (initdb := shutil.which("initdb")) else []
    if pg_config := shutil.which("pg_config"):
        folders.append(Path(subprocess.run([pg_config, "--bindir"], capture_output=True, text=True).stdout.strip()))
    folders += sorted(Path("/usr/lib/postgresql").glob("[1-9][0-9]/bin"), reverse=True)
    return next(
        (folder for folder in folders if all((folder / name).is_file() for name in ("initdb", "postgres"))), None
    )


class Cluster:
    """Settings are the server's own, such as `max_connections="300"`. Left alone, it is as durable as a real one."""

    def __init__(self, **settings: str) -> None:
        found = binaries()
        if found is None:
            raise FileNotFoundError("PostgreSQL's initdb and postgres are not installed.")
        self.bin, self.settings = found, settings
        # Loopback is open to every user of the machine, and a superuser can run programs.
        self.password = secrets.token_hex(12)
        self.port = _free_port()
        self._primary: Cluster | None = None
        self._server: subprocess.Popen[bytes] | None = None
        self._numbers = count(1)

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="pitbook-postgres-"))
        self.data = self.folder / "data"
        try:
            if user := _unprivileged():
                os.chown(self.folder, user["user"], user["group"])
            self._make()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.crash()
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, database: str = "postgres", user: str = SUPERUSER, password: str | None = None) -> str:
        return f"postgresql://{user}:{password or self.password}@{HOST}:{self.port}/{database}"

    def new_database(self, template: str = "template0") -> str:
        name = f"pit{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    def sql(self, statement: str, database: str = "postgres") -> list[tuple[Any, ...]]:
        """As the superuser."""
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement.encode())
            return cursor.fetchall() if cursor.description else []

    def start(self) -> None:
        settings = {"listen_addresses": HOST, "port": self.port, "unix_socket_directories": ""} | self.settings
        command = [str(self.bin / "postgres"), "-D", str(self.data), *(f"--{k}={v}" for k, v in settings.items())]
        with (self.folder / "log").open("ab") as log:
            self._server = subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **_unprivileged())
        deadline = time.monotonic() + PATIENCE
        while not self._answers():
            if self._server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"PostgreSQL did not start:\n{(self.folder / 'log').read_text()[-2000:]}")
            time.sleep(0.02)

    def stop(self) -> None:
        """Cuts every connection, and shuts down cleanly."""
        self._end(signal.SIGINT)

    def crash(self) -> None:
        """Stops at once with no checkpoint, so that the next start has to recover."""
        self._end(signal.SIGQUIT)

    def restart(self) -> None:
        self.stop()
        self.start()

    @contextmanager
    def standby(self, **settings: str) -> Iterator["Cluster"]:
        """A read-only replica that streams from this cluster."""
        replica = Cluster(**self.settings | settings)
        replica._primary, replica.password = self, self.password
        with replica:
            yield replica

    def _make(self) -> None:
        if self._primary:
            self._run("pg_basebackup", "-d", self._primary.url(), "--write-recovery-conf", "--checkpoint=fast")
        else:
            secret = self.folder / "password"
            secret.write_text(self.password)
            secret.chmod(0o644)
            self._run(
                "initdb", "-U", SUPERUSER, f"--pwfile={secret}", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale"
            )

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self.bin / program), "-D", str(self.data), "--no-sync", *arguments]
        ended = subprocess.run(command, capture_output=True, text=True, cwd=self.folder, **_unprivileged())
        if ended.returncode:
            raise RuntimeError(f"{program} failed:\n{ended.stderr}")

    def _answers(self) -> bool:
        try:
            self.sql("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def _end(self, how: signal.Signals) -> None:
        server, self._server = self._server, None
        if server:
            server.send_signal(how)
            server.wait(PATIENCE)


def _unprivileged() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])
