import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.floor import PITBOOK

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
    pit(f"audit verify --seal {seal} --db {backup}")


def test_each_service_has_a_timer_and_systemd_accepts_them(tmp_path):
    for unit in (OPS / "systemd").iterdir():
        assert unit.with_suffix(".timer").exists()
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
    assert ":-127.0.0.1}:5432" in file.read_text()
    for client in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(client[0]) and not subprocess.run([*client, "version"], capture_output=True).returncode:
            environment = os.environ | {"PITBOOK_PASSWORD_FILE": str(tmp_path / "password")}
            read = subprocess.check_output([*client, "-f", file, "config"], env=environment, text=True)
            assert "127.0.0.1" in read
