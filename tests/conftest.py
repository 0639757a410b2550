import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from ledger.auth import pins
from tests.floor import PIN, STAFF, Floor

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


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
        patch.setattr(pins, "STRONG", pins.PUBLISHED)
        yield


@pytest.fixture
def database(tmp_path):
    """The address of a database that does not exist yet, or is empty."""
    return str(tmp_path / "pit.db")


@pytest.fixture(scope="session")
def founded(own_home, tmp_path_factory):
    """Made once, for each test on SQLite to start from a copy."""
    with Floor(str(tmp_path_factory.mktemp("founded") / "pit.db")) as floor:
        return floor.found()


@pytest.fixture
def casino(database, founded):
    """Founded and staffed, with no shift open."""
    with Floor(database) as floor:
        if "://" in database:
            floor.found()
        else:
            shutil.copy(founded.database, database)
            floor.now = founded.now
        yield floor


@pytest.fixture
def pit(casino):
    """The day shift is open, and dan deals BJ1: house rules, 5 to 500, an opener of 32,000. P1 has credit of 5,000."""
    casino('patron add P1 --name "Example Patron" --credit 5000 --as mia')
    casino("shift open day")
    casino.open("BJ1", "dan")
    return casino
