"""`make freeze`: keeps what this release stores and promises in a folder with its number.

Until the release is out, `python -m tests.frozen.freeze --again` replaces that folder.
"""

import json
import os
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from unittest import mock

from cli.app import registry
from engine.catalogue import COMMANDS, EVENTS
from engine.refusal import Refusal
from ledger.api.wire import RELEASE
from ledger.log.codec import to_json
from ledger.service import repeats
from tests.floor import PIN, STAFF
from tests.frozen import surface
from tests.frozen.tour import Tour

WITH_NO_ANSWER_OF_THEIR_OWN = {"run", "console", "serve", "web"}


def told(floor):
    """The sentence for the first event of each kind."""
    first = {}
    for event in floor("log --from 1 --limit 10000")["events"]:
        first.setdefault(event["type"], re.sub("[0-9a-f]{32}", "KEY", event["text"]))
    return "".join(f"{kind}: {text}\n" for kind, text in sorted(first.items()))


@contextmanager
def keeping_answers(file):
    """Writes one answer of each shape, as it would be stored for a key."""
    keep, first = repeats.keep, {}

    def noted(pit, request, outcome, now):
        if not isinstance(outcome, Refusal):
            command, said = type(request.command).__struct_config__.tag, to_json(outcome)
            first.setdefault((command, *json.loads(said)), f'["{command}",{said}]\n')
        keep(pit, request, outcome, now)

    with mock.patch.object(repeats, "keep", noted):
        yield
    file.write_text("".join(sorted(first.values())), encoding="utf-8")


def left_out(tour):
    with closing(sqlite3.connect(tour.file)) as file:
        events = {name for (name,) in file.execute("SELECT type FROM events")}
        texts = file.execute("SELECT command FROM entries WHERE part = parts")
        commands = {json.loads(text)["type"] for (text,) in texts}
    typed = tour.answers.keys() | WITH_NO_ANSWER_OF_THEIR_OWN
    return sorted((EVENTS.keys() - events) | (COMMANDS.keys() - commands) | (registry.paths().keys() - typed))


def freeze(target, scratch):
    kept = scratch / target.name
    kept.mkdir()
    with Tour(scratch) as tour:
        with keeping_answers(kept / "answers.jsonl"):
            reports = tour.run(os.environ)
        (kept / "told.txt").write_text(told(tour), encoding="utf-8")
        promised, now = surface.read(leaving_out=target), surface.surface(tour.answers)
        tour(f"audit export --out {kept}/bundle.zip --key {scratch}/key.pem")
        tour(f"audit seal --out {kept}/head.seal --key {scratch}/key.pem")
        tour.session.close()
        shutil.copyfile(tour.file, kept / "pitbook.db")
        tour.upkeep()
    lines = (f"{json.dumps(line)}: {json.dumps(answer, ensure_ascii=False)}" for line, answer in reports.items())
    (kept / "reports.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    if missing := left_out(tour):
        sys.exit(f"Nothing was kept. First add these to tests/frozen/tour.py: {', '.join(missing)}.")
    if broken := list(surface.broken(promised, now)):
        sys.exit("Nothing was kept, because promises are broken:\n" + "\n".join(broken))
    surface.write(kept / "surface.txt", {place: facts for place, facts in now.items() if facts != promised.get(place)})
    if target.exists():
        shutil.rmtree(target)
    shutil.move(kept, target)


if __name__ == "__main__":
    folder = Path(__file__).with_name(RELEASE)
    if folder.exists() and sys.argv[1:] != ["--again"]:
        sys.exit(
            f"Release {folder.name} is already kept. Raise the release first, or give --again if it is not out yet."
        )
    with tempfile.TemporaryDirectory() as home:
        pins = {f"PITBOOK_PIN_{name.upper()}": PIN for name in STAFF}
        os.environ.update(pins, XDG_STATE_HOME=home, PITBOOK_TERMINAL="podium-1")
        freeze(folder, Path(home))
