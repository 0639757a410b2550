import json
import ssl
from base64 import b64encode
from contextlib import closing
from http.client import HTTPSConnection

import pytest

from cli.client import enrolments
from tests.floor import PIN, Floor


@pytest.fixture
def client():
    return "server"


@pytest.fixture
def direct(casino):
    """On the server's machine, with the database's own address."""
    with Floor(casino.file) as floor:
        floor.wait = casino.wait
        floor.session.now = lambda: casino.now
        yield floor


@pytest.fixture
def own_folder(casino, monkeypatch, tmp_path):
    """From here on this is another machine, which has joined nothing."""
    casino("status")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


class Program:
    """Another system, which knows only HTTP."""

    def __init__(self, address, terminal=None, secret=None):
        self.place, self.headers = address.removeprefix("https://"), {}
        if terminal:
            self.headers["Authorization"] = "Basic " + b64encode(f"{terminal}:{secret}".encode()).decode()

    def connect(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return HTTPSConnection(self.place, context=context, timeout=60)

    def __call__(self, path, body=None, headers=None):
        """The status, and the answer."""
        with closing(self.connect()) as connection:
            data = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request("GET" if body is None else "POST", path, data, self.headers | (headers or {}))
            response = connection.getresponse()
            text, self.media_type = response.read().decode(), response.headers["Content-Type"]
        return response.status, json.loads(text) if "json" in self.media_type else text

    def ticket(self, name):
        return self("/v1/tickets", {"type": "Pin", "name": name, "pin": PIN})[1]

    def asking(self, name):
        return {"Pitbook-Ticket": json.dumps(self.ticket(name))}

    def stream(self, path, headers):
        """Each server-sent event, as a dict of its fields."""
        connection = self.connect()
        connection.request("GET", path, headers=self.headers | headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()

        def messages():
            with closing(connection), closing(response):
                fields = {}
                for line in response:
                    name, _, value = line.decode().rstrip("\n").partition(": ")
                    if name:
                        fields[name] = json.loads(value) if name == "data" else value
                    elif fields:
                        yield fields
                        fields = {}

        return messages()


@pytest.fixture
def program(casino):
    """Call it for a program at a new terminal, or with no name at this user's own."""

    def at(name=None, options=""):
        if name is None:
            own = next(each for each in enrolments.read() if each.fingerprint == casino.server.keys.public.tls)
            return Program(casino.database, own.terminal, own.secret)
        token = casino(f"terminal add {name} {options} --as mia")["token"]
        assert Program(casino.database)("/v1/join", {"token": token, "secret": name.ljust(32, "x")})[0] == 200
        return Program(casino.database, name, name.ljust(32, "x"))

    at.stranger = lambda *who: Program(casino.database, *who)
    return at
