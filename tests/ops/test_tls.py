"""The TLS steps of docs/databases.md, run as they are printed on a server whose name is localhost."""

import re
import shlex
import subprocess
import time
from pathlib import Path

import pytest

from tests.floor import Floor
from tests.ops.roles import psql, server_with_roles
from tests.programs import needs

GUIDE = (Path(__file__).parents[2] / "docs" / "databases.md").read_text()
STEPS = re.findall(r"(?:^ {7}.*\n)+", GUIDE.partition("### TLS")[2].partition("###")[0], re.MULTILINE)

pytestmark = needs("openssl", "install")


class Site:
    def __init__(self, server, folder):
        self.server, self.folder = server, folder
        self.certify, self.install, self.settings, self.rules, self.trust = map(self.here, STEPS)

    def here(self, text):
        for printed, ours in {
            "db.example/pitbook": f"localhost:{self.server.port}/pitbook",
            "db.example": "localhost",
            "192.0.2.0/24": "127.0.0.1/32",
            "/etc/pitbook": f"{self.folder}/etc",
            "-o postgres": f"-o {self.server.data.stat().st_uid}",
            "$PGDATA": str(self.server.data),
        }.items():
            text = text.replace(printed, ours)
        return text

    def shell(self, script, folder=None):
        subprocess.run(["/bin/sh", "-ec", script], cwd=folder or self.folder, check=True, capture_output=True)

    def set_up(self):
        self.shell(self.certify + self.install + self.trust)
        for statement in self.settings.splitlines():
            self.server.sql(statement)
        rules = self.server.data / "pg_hba.conf"
        rules.write_text(self.rules + rules.read_text())
        self.server.restart()

    def renew(self, days):
        self.shell(self.certify.splitlines()[-1].replace("-days 730", f"-days {days}") + "\n" + self.install)
        self.server.sql("SELECT pg_reload_conf()")

    def line(self, start):
        return self.here(re.search(f"^ +({start}.*)", GUIDE, re.MULTILINE)[1])

    @property
    def address(self):
        return shlex.split(self.line("export PITBOOK_DB"))[1].partition("=")[2]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    with server_with_roles() as server, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        (folder / "pgpass").touch(0o600)
        (folder / "pgpass").write_text(f"*:{server.port}:pitbook:*:{server.password}\n")
        patch.setenv("PGPASSFILE", str(folder / "pgpass"))
        site = Site(server, folder)
        site.set_up()
        with Floor("pit.db") as floor:
            floor.found()(site.line("pitbook copy").removeprefix("pitbook "))
        psql(server, "pitbook_owner", "grants.sql")
        yield site


def why_not(address):
    with Floor(address) as floor:
        status, answer = floor.attempt("status")
    assert status == 0 or answer["error"]["code"] == "database-unreachable"
    return answer["error"]["message"] if status else ""


def test_a_terminal_records_over_a_verified_connection(site):
    with Floor(site.address) as terminal:
        terminal.wait(hours=1)
        terminal("doctor")
        terminal("shift open day")
        query = "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE usename = 'podium1'"
        assert site.server.sql(query) == [(True,)]


def test_another_name_another_authority_and_plain_text_are_refused(site, tmp_path):
    site.shell(site.certify.splitlines()[0], tmp_path)
    assert "does not match host name" in why_not(site.address.replace("localhost", "127.0.0.1"))
    assert "certificate verify failed" in why_not(site.address.replace(f"{site.folder}/etc", str(tmp_path)))
    assert "pg_hba.conf rejects" in why_not(site.address.replace("verify-full", "disable"))


def test_an_expired_certificate_is_refused_until_it_is_renewed(site):
    for days, refused in ((0, True), (730, False)):
        site.renew(days)
        deadline = time.monotonic() + 60
        while ("certificate verify failed" in why_not(site.address)) != refused:
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert not why_not(site.address)
