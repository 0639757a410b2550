import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.floor import PITBOOK, sealed_by

OPS = Path(__file__).parents[2] / "ops"
INSTALLED = "/opt/pitbook/bin/pitbook"


def start(unit, database, state):
    """As systemd would, with `state` for /var/lib."""
    text = (OPS / "systemd" / unit).read_text().replace(INSTALLED, PITBOOK).replace("/var/lib", str(state))
    settings = dict(re.findall(r"^(\w+)=(.*)", text, re.MULTILINE))
    for folder in settings["StateDirectory"].split():
        (state / folder).mkdir()
    ended = subprocess.run(
        shlex.split(settings["ExecStart"]), env={"PITBOOK_DB": database}, cwd="/", capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr
    assert json.loads(ended.stderr.splitlines()[-1])["outcome"] == "done"


def test_the_services_leave_a_backup_that_their_seal_verifies(pit, database, tmp_path):
    start("pitbook-seal.service", database, tmp_path)
    start("pitbook-backup.service", database, tmp_path)
    (seal,), (backup,) = (tmp_path / "pitbook-seals").iterdir(), (tmp_path / "pitbook-backups").iterdir()
    pit(f"audit verify {sealed_by(seal)} --db {backup}")


def test_the_servers_unit_serves_until_it_is_stopped(pit, database, tmp_path):
    text = (OPS / "systemd" / "pitbook-server.service").read_text()
    settings = dict(
        re.findall(r"^(\w+)=(.*)", text.replace(INSTALLED, PITBOOK).replace("/var/lib", str(tmp_path)), re.M)
    )
    environment = dict(each.split("=") for each in settings["Environment"].split()) | {"PITBOOK_DB": database}
    command = shlex.split(settings["ExecStart"].replace("${PITBOOK_LISTEN}", "127.0.0.1:0"))
    with subprocess.Popen(command, env=environment, cwd="/", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        try:
            assert json.loads(server.stderr.readline())["keys"] == str(tmp_path / "pitbook" / "keys")
        finally:
            server.terminate()
        assert server.wait(60) == 0


def test_each_service_is_started_by_something_and_systemd_accepts_them(tmp_path):
    for unit in (OPS / "systemd").iterdir():
        assert unit.with_suffix(".timer").exists() or "WantedBy=" in unit.read_text()
        (tmp_path / unit.name).write_text(unit.read_text().replace(INSTALLED, PITBOOK))
    if shutil.which("systemd-analyze"):
        ended = subprocess.run(["systemd-analyze", "verify", *tmp_path.iterdir()], capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        assert "pitbook-" not in ended.stderr


def test_the_compose_file_installs_the_roles_and_stays_on_loopback(tmp_path):
    """Compose itself reads the file where it is installed. That needs no daemon."""
    file = OPS / "postgres" / "compose.yaml"
    (script,) = re.findall(r"- (\S+):/docker-entrypoint-initdb.d/", file.read_text())
    assert (file.parent / script).is_file()
    assert all(f":-127.0.0.1}}:{port}" in file.read_text() for port in (5432, 8443))
    for client in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(client[0]) and not subprocess.run([*client, "version"], capture_output=True).returncode:
            environment = os.environ | {"PITBOOK_PASSWORD_FILE": str(tmp_path / "password")}
            read = subprocess.check_output([*client, "-f", file, "config"], env=environment, text=True)
            assert "127.0.0.1" in read
