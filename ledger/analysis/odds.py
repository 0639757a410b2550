"""The analysis of a rule set takes about a second, so it is kept in the user's cache folder."""

import os
from contextlib import suppress
from functools import cache
from hashlib import sha256

import msgspec

from engine.blackjack.rules import Rules
from engine.odds.analysis import Analysis, analyse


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
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(msgspec.json.encode(analysis))
        draft.replace(path)
    return analysis
