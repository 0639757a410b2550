import gc
import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ledger.auth import pins
from tests.browsers import browser  # noqa: F401
from tests.floor import PIN, STAFF, Floor
from tests.served import enrol, serving, stop

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


def pytest_configure():
    """The tests sync tens of thousands of commits, which memory does at once. None of them cuts the power."""
    memory = Path("/dev/shm")
    if "TMPDIR" not in os.environ and os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 4e9:
        os.environ["TMPDIR"] = tempfile.tempdir = str(memory)


def pytest_collection_finish():
    """As the command itself does. Otherwise each collection walks through all that the tests have imported."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test sees the developer's database, logins or keys, and hashing a PIN takes no time."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PITBOOK_")]:
            patch.delenv(name)
        for kind in ("DATA", "STATE", "CONFIG", "CACHE"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
        for name in STAFF:
            patch.setenv(f"PITBOOK_PIN_{name.upper()}", PIN)
        patch.setenv("PITBOOK_DEBUG", "1")
        patch.setenv("COLUMNS", "80")
        patch.setattr(pins, "STRONG", pins.Strength(1, 8))
        yield


@pytest.fixture
def published_pins(monkeypatch):
    """Those of a training casino, and of the earlier releases' databases."""
    for name in STAFF:
        monkeypatch.setenv(f"PITBOOK_PIN_{name.upper()}", "1234")


@pytest.fixture
def database(tmp_path):
    """The address of a database that does not exist yet, or is empty."""
    return str(tmp_path / "pit.db")


@pytest.fixture(scope="session")
def founded(own_home, tmp_path_factory):
    """Made once, for each test on SQLite to start from a copy."""
    with Floor(str(tmp_path_factory.mktemp("founded") / "pit.db")) as floor:
        return floor.found()


@pytest.fixture(scope="session")
def enrolled(founded, tmp_path_factory):
    """The same, with this user's terminal enrolled as podium1."""
    with Floor(shutil.copy(founded.file, str(tmp_path_factory.mktemp("enrolled")))) as floor:
        floor.now = founded.now
        with serving(floor.file, lambda: floor.now) as server:
            enrol(floor, server.address)
            # Many tests go on to change the file behind the server's back.
            floor(f"settings set --writers any --as mia --db {server.address}")
            stop(server)
        return floor


@pytest.fixture
def client():
    """A folder's conftest may make it "server" too."""
    return "direct"


@pytest.fixture
def casino(database, client, request, monkeypatch, tmp_path_factory):
    """Founded and staffed, with no shift open."""
    # A terminal remembers the head at each address, and another test's server may have had this port.
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    with ExitStack() as stack:
        floor = stack.enter_context(Floor(database))
        if "://" in database:
            yield floor.found()
            return
        template = request.getfixturevalue("enrolled" if client == "server" else "founded")
        shutil.copy(template.file, database)
        floor.now = template.now
        if client == "server":
            floor.server = stack.enter_context(serving(database, lambda: floor.now))
            floor.database = floor.server.address
            # Every copy of the template shares its keys, and what other tests revoked is noted beside them.
            shutil.rmtree(floor.server.keys.folder / "revoked", ignore_errors=True)
        yield floor


@pytest.fixture
def pit(casino):
    """The day shift is open, and dan deals BJ1: house rules, 5 to 500, an opener of 32,000. P1 has credit of 5,000."""
    casino('patron add P1 --name "Example Patron" --credit 5000 --as mia')
    casino("shift open day")
    casino.open("BJ1", "dan")
    return casino
