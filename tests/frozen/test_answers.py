"""An answer that a release kept for its key is given again, whole. Each file has every shape that its release gave."""

import json
from pathlib import Path

import msgspec
import pytest

from cli.app.reply import Reply
from engine.catalogue import COMMANDS
from ledger.api.results.receipts import answer_type


def less_what_is_new(now, then):
    if isinstance(then, dict):
        return {name: less_what_is_new(now[name], then[name]) for name in then}
    if isinstance(then, list):
        return [less_what_is_new(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("*/answers.jsonl")), ids=lambda file: file.parent.name
)
def test_every_kept_answer_is_given_again_with_all_its_fields(file):
    lines = file.read_text(encoding="utf-8").splitlines()
    assert len(lines) > 40
    for command, kept in map(json.loads, lines):
        answer = msgspec.json.decode(json.dumps(kept), type=answer_type(COMMANDS[command]))
        # The command line adds the command to run next to the sentences of such an answer.
        has_ways_on = kept.keys() & {"ways_on", "coded_warnings"}
        given = json.loads(msgspec.json.encode(answer if has_ways_on else Reply.recorded(answer).data))
        assert less_what_is_new(given, kept) == kept, command
