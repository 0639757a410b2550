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


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_every_kept_answer_is_given_again_with_all_its_fields(release):
    lines = (Path(__file__).parent / release / "answers.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) > 40
    for command, kept in map(json.loads, lines):
        answer = msgspec.json.decode(json.dumps(kept), type=answer_type(COMMANDS[command]))
        given = json.loads(msgspec.json.encode(Reply.recorded(answer).data))
        assert less_what_is_new(given, kept) == kept, command
