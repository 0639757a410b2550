"""Reading a database's URL. Messages repeat an address, so no part of a password may pass for another part."""

import os
import re
from collections.abc import Sequence
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from sqlalchemy import URL, make_url

from engine.refusal import Refusal

_PARTS = re.compile(r"(?P<start>[\w+]+://(?:[^:/]*(?::[^@]*)?@)?)(?P<hosts>[^/?]*)(?P<name>[^?]*)(?P<options>.*)")
_HOST = re.compile(r"(?:\[([^\[\]]+)\]|([^\[\]:]*))(?::([0-9]*))?")


class Host(NamedTuple):
    name: str
    """A machine, or the folder of a Unix socket."""
    port: int | None

    def __str__(self) -> str:
        if self.name.startswith(("/", "@")):
            shown = quote(self.name, safe="")
        else:
            shown = f"[{self.name}]" if ":" in self.name else self.name
        return shown if self.port is None else f"{shown}:{self.port}"


def sqlite_url(typed: str) -> tuple[Path, bool]:
    """The file, and whether it is only to be read."""
    place, _, options = typed.partition("?")
    parts = re.fullmatch(r"sqlite(?:\+pysqlite)?:///(?!:memory:$)(.+)", place)
    if not parts or options not in ("", "mode=ro"):
        raise Refusal(
            "usage",
            "An SQLite URL is sqlite:///PATH, or sqlite:///PATH?mode=ro to only read. "
            "It takes no user, no host and no other option.",
        )
    return Path(unquote(parts[1])), options == "mode=ro"


def server_url(typed: str) -> tuple[URL, str]:
    """The URL to connect to, and the address to show. Raises ValueError where it cannot be read.

    SQLAlchemy reads all but the hosts, which libpq lets be a list, and percent-encoded.
    """
    typed.encode()
    parts = _PARTS.fullmatch(typed)
    if not parts or re.search(r"password\s*=", parts["start"] + parts["hosts"] + parts["name"]):
        raise ValueError
    url = make_url(parts["start"] + parts["name"] + parts["options"])
    # A bare @ in a password would put the rest of it in the host's name.
    if url.get_backend_name() not in ("postgresql", "postgres") or typed.count("@") > (url.username is not None):
        raise ValueError
    hosts = [_host(each) for each in parts["hosts"].split(",")]
    return _with_hosts(url, hosts), _shown(url, hosts)


def is_on_this_machine(url: URL) -> bool:
    """Whether every place that libpq could take it to mean is a socket or loopback."""

    def given(option: str) -> Sequence[str]:
        return url.normalized_query.get(option) or [os.environ.get(f"PG{option.upper()}", "")]

    hosts = [url.host] if url.host and "host" not in url.query else given("host")
    # A service's file can name any address.
    return not any(given("service")) and all(map(_is_local, ",".join([*hosts, *given("hostaddr")]).split(",")))


def _is_local(host: str) -> bool:
    """SQLAlchemy lets the option `host` have a port."""
    host = re.sub(r"^([^:]*):[0-9]+$", r"\1", host)
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() in ("", "localhost") or host.startswith(("/", "@"))


def _host(typed: str) -> Host:
    parts = _HOST.fullmatch(typed)
    if not parts:
        raise ValueError
    host = Host(unquote(parts[1] or parts[2]), int(parts[3]) if parts[3] else None)
    _check_name(host.name)
    if host.port is not None and not 0 < host.port < 2**16:
        raise ValueError
    return host


def _check_name(name: str) -> None:
    if name.startswith(("/", "@")):
        return
    if "@" in name:
        raise ValueError
    # The resolver does the same, and psycopg does not catch its error.
    name.encode("idna")


def _with_hosts(url: URL, hosts: list[Host]) -> URL:
    """As in libpq, the options `host` and `port` win over what comes before them."""
    for names in url.normalized_query.get("host", ()):
        for name in names.split(","):
            _check_name(name)
    names = ",".join(host.name for host in hosts)
    if len(hosts) == 1 or not any(host.port for host in hosts):
        url = url.set(host=names or None, port=hosts[0].port)
    else:
        url = url.set(query={"host": names, "port": ",".join(str(host.port or "") for host in hosts), **url.query})
    # libpq lets one port stand for every host, and SQLAlchemy does not.
    listed, port = url.query.get("host"), url.query.get("port")
    if isinstance(listed, str) and isinstance(port, str) and "," not in port:
        return url.update_query_dict({"port": ",".join(port for _ in listed.split(","))})
    return url


def _shown(url: URL, hosts: list[Host]) -> str:
    """Logins are stored under this, so its spelling must not change."""
    start = URL.create("postgresql", url.username).render_as_string()
    name = URL.create("postgresql", database=url.database).render_as_string().removeprefix("postgresql://")
    return start + ",".join(map(str, hosts)) + name
