import pytest

from cli.web.app import application
from cli.web.sign_ins import SignIns
from tests.served import enrol, serving
from tests.web.devices import Clock


@pytest.fixture
def client():
    return "direct"


@pytest.fixture
def idle():
    return Clock()


@pytest.fixture
def server(casino, idle, tmp_path, monkeypatch):
    """It serves the pages. From here on the test's own commands go through it too, from a terminal."""
    for kind in ("DATA", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path))
    with serving(casino.database, lambda: casino.now, pages=lambda host: application(host, SignIns(idle))) as server:
        enrol(casino, server.address)
        casino.database = server.address
        server.origin = server.url.replace("127.0.0.1", "localhost")
        yield server
