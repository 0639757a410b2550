from contextlib import closing
from copy import copy

import pytest

from engine.commands.patrons import Register
from engine.commands.shifts import OpenShift
from ledger.api.requests import Private
from tests.service.casino import Casino, eur


@pytest.fixture(scope="session")
def staffed(own_home, tmp_path_factory):
    casino = Casino(str(tmp_path_factory.mktemp("staffed") / "pit.db"))
    casino.service.close()
    return casino


@pytest.fixture
def casino(database, staffed):
    """Founded and staffed, with no shift open. Whatever a test does, the log must verify afterwards."""
    casino = Casino(database) if "://" in database else staffed.copy_to(database)
    with closing(casino.service):
        yield casino
        assert casino.flaws() == []


@pytest.fixture
def pit(casino):
    """The day shift is open, and dan deals BJ1: house rules, 5 to 500, an opener of 32,000. P1 has credit of 5,000."""
    casino(Register("P1", eur(5000)), "mia", private=Private(names={"P1": "Example Patron"}))
    casino(OpenShift("day"))
    casino.open("BJ1", "dan")
    return casino


@pytest.fixture
def elsewhere(pit):
    """The same casino and clock through a service of its own, as another process has."""
    other = copy(pit)
    other.service, other.wait = pit.connect(), pit.wait
    with closing(other.service):
        yield other
