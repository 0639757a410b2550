"""Where a casino's server keeps its keys and certificates. docs/operations.md says what each file is."""

import os
from pathlib import Path

from platformdirs import user_data_path

TLS_CERTIFICATE, TLS_KEY, SIGNING_KEY = "tls.crt", "tls.key", "signing.key"
AUTHORITY, RENEWALS, FORMER_RENEWALS = "authority.crt", "renewals.pem", "renewals.former.pem"
BROWSER_CERTIFICATE, BROWSER_KEY = "browser.crt", "browser.key"
ENTRANCE = "entrance.json"


def folder_of(first_hash: str) -> Path:
    """Each casino has its own, named after its first entry, so a copy or a restored backup of it has the same."""
    return Path(os.environ.get("PITBOOK_SERVER_KEYS") or user_data_path("pitbook") / "server" / first_hash[:16])
