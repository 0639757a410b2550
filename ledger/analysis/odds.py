"""The analysis of a rule set takes about a second, so it is kept in the user's cache folder."""

from contextlib import suppress
from functools import cache
from hashlib import sha256

import msgspec

from engine.blackjack.rules import Rules
from engine.odds.analysis import Analysis, analyse
from ledger.api import private_files


@cache
def odds_of(rules: Rules) -> Analysis:
    from importlib.metadata import version

    from platformdirs import user_cache_path

    name = sha256(msgspec.json.encode([version("pitbook"), rules])).hexdigest()
    path = user_cache_path("pitbook") / "odds" / f"{name}.json"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Analysis)
    analysis = analyse(rules)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        private_files.write(path, msgspec.json.encode(analysis), replace=True)
    return analysis
