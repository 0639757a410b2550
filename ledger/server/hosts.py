"""The names and addresses by which a server is reached. Each is text, in the one spelling that a certificate has."""

import re
import socket
from collections.abc import Collection
from contextlib import suppress
from ipaddress import ip_address

import ifaddr

from engine.refusal import Refusal, quoted

LOOPBACK = ("localhost", "127.0.0.1", "::1")

_LABEL = "[a-z0-9](?:[a-z0-9_-]{0,61}[a-z0-9])?"
# A browser takes a name that ends in a number for an address.
_HOST_NAME = re.compile(rf"(?:{_LABEL}\.)*(?![0-9]+$){_LABEL}")


def spelled(typed: str) -> str | None:
    """None if no browser could ask for it."""
    with suppress(ValueError):
        address = ip_address(typed.removeprefix("[").removesuffix("]"))
        return None if address.is_unspecified or "%" in typed else str(address)
    name = typed.removesuffix(".").lower()
    return name if typed.isascii() and len(name) <= 253 and _HOST_NAME.fullmatch(name) else None


def read(typed: str) -> str:
    if name := spelled(typed):
        return name
    raise Refusal(
        "usage",
        f"{quoted(typed)} is not a host's name or address. Write it like pit.example or 192.0.2.7, "
        "in ASCII and with no port or wildcard.",
    )


def is_an_address(host: str) -> bool:
    return ":" in host or host.replace(".", "").isdigit()


def reaching(listen: str) -> list[str]:
    """What leads to a server that listens there."""
    if host := spelled(listen):
        return [host]
    own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    addresses = (ip_address(each if isinstance(each, str) else each[0]) for each in own)
    version = 6 if ":" in listen else 4
    return [str(each) for each in addresses if each.version == version and not (each.is_loopback or each.is_link_local)]


def of_this_machine() -> list[str]:
    return [*filter(None, [spelled(socket.gethostname())]), *reaching("0.0.0.0"), *LOOPBACK]


def is_among(host: str, names: Collection[str]) -> bool:
    """A wildcard stands for one label."""
    return host in names or (not is_an_address(host) and f"*.{host.partition('.')[2]}" in names)


def url(host: str, port: int) -> str:
    return f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"
