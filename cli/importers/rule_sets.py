"""A rule set as people name it: a preset, or a file."""

import os
from pathlib import Path

from engine.blackjack.rules import PRESETS, Rules, parse_rules, preset
from engine.refusal import Refusal

MAX_RULE_FILE = 64 * 1024


def rule_set(named: str) -> tuple[str, Rules]:
    path = Path(named)
    if named.lower() in PRESETS or not (path.suffix or "/" in named or os.path.isfile(path)):  # noqa: PTH113 (never raises)
        return named.lower(), preset(named)
    from cli.importers.file_text import AS_TYPED, Misread, read_text

    def rules_in(text: str) -> Rules:
        try:
            return parse_rules(text.translate(AS_TYPED))
        except Refusal as refusal:
            raise Misread(refusal.code, f"In {path.name}: {refusal.message}", refusal.facts) from None

    return path.name, rules_in(read_text(path, limit=MAX_RULE_FILE, meaning=rules_in))
