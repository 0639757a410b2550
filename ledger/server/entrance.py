"""Where a tablet finds the server. A running server notes it beside its keys, for commands on its own machine."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from cryptography.hazmat.primitives import hashes

from ledger.admin.key_folder import ENTRANCE
from ledger.api import private_files
from ledger.api.results.entrance import Entrance
from ledger.server import hosts
from ledger.server.keys import Keys


def entrance_of(keys: Keys, names: Sequence[str], listen: str, port: int) -> Entrance | None:
    """None if the certificate is for nothing that leads here. An address needs no DNS, so it beats a host name."""
    host_names = [name for name in keys.names if not hosts.is_an_address(name) and name != "localhost"]
    choices = [*names, *filter(keys.is_for_browsers, host_names), *hosts.reaching(listen), *host_names]
    host = next((each for each in choices if "*" not in each and hosts.is_among(each, keys.names)), None)
    if host is None:
        return None
    if keys.authority is None or keys.is_for_browsers(host):
        return Entrance(hosts.url(host, port))
    fingerprint = keys.pinned.chain[-1].fingerprint(hashes.SHA256()).hex(":").upper()
    return Entrance(hosts.url(host, port), str(keys.authority.absolute()), fingerprint)


def note(folder: Path, entrance: Entrance | None) -> None:
    """A read-only folder goes without, and tokens that are given on this machine then have no link."""
    if entrance == noted(folder):
        return
    with suppress(OSError):
        private_files.write(folder / ENTRANCE, msgspec.json.encode(entrance), replace=True)


def noted(folder: Path) -> Entrance | None:
    try:
        return msgspec.json.decode((folder / ENTRANCE).read_bytes(), type=Entrance)
    except (OSError, ValueError):
        return None
