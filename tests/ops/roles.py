"""A server set up by the steps of docs/operations.md."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.postgres import new_cluster

SCRIPTS = Path(__file__).parents[2] / "ops" / "postgres"
LOGINS = {"podium1": "pitbook_terminal", "ada": "pitbook_auditor", "nightly": "pitbook_backup"}


def psql(server, user, script, database="pitbook"):
    command = [server.bin / "psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", SCRIPTS / script, server.url(database, user)]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")


@contextmanager
def server_with_roles(**settings):
    """Its database `pitbook` is empty, and every login has the superuser's password."""
    with new_cluster(**settings) as server:
        server.sql("CREATE DATABASE pitbook")
        psql(server, "postgres", "roles.sql")
        server.sql(f"ALTER ROLE pitbook_owner PASSWORD '{server.password}'")
        for login, group in LOGINS.items():
            server.sql(f"CREATE ROLE {login} LOGIN PASSWORD '{server.password}' IN ROLE {group}")
        yield server
