"""What keeps the code in shape as it grows, beyond what import-linter checks."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from cli.app.registry import paths
from cli.render.ways_on import WAYS_ON
from engine.catalogue import EVENTS
from engine.event import Event
from engine.refusal import Remedy
from ledger.api.warning_codes import WARNINGS

ROOT = Path(__file__).parents[1]


def nodes(*packages):
    sources = (path.read_text() for package in packages for path in (ROOT / package).rglob("*.py"))
    return [node for source in sources for node in ast.walk(ast.parse(source))]


def leaves(base):
    return [leaf for kind in base.__subclasses__() for leaf in leaves(kind) or [kind]]


def test_every_event_is_in_the_closed_set():
    assert set(leaves(Event)) == set(EVENTS.values())


@pytest.mark.long
@pytest.mark.parametrize(
    ("base", "more"), [("Quiet", []), ("Event", ["engine/accounting/books.py", "ledger/reports/unusual.py"])]
)
def test_mypy_lists_every_place_that_must_answer_a_new_event(tmp_path, base, more):
    shutil.copytree(ROOT / "engine", tmp_path / "engine")
    shutil.copytree(ROOT / "ledger", tmp_path / "ledger")
    events = tmp_path / "engine/table/table_events.py"
    new = f'class TrayDropped({base}, frozen=True, tag="TrayDropped"):\n    pass\n\n\nHappening = (\n    TrayDropped |'
    events.write_text(events.read_text().replace("Happening = (\n", new))
    checked = ["engine", "ledger/narration", "ledger/reports/unusual.py"]
    command = [sys.executable, "-m", "mypy", "--follow-imports=skip", "--ignore-missing-imports", *checked]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    named = re.findall(r'^(\S+):\d+: error: .*"assert_never".*"TrayDropped"', said, re.MULTILINE)
    assert set(named) == {"engine/table/evolve.py", "ledger/narration/of_tables.py", *more}


def test_only_a_door_names_a_command_or_an_option():
    texts = [
        node.value
        for node in nodes("engine", "ledger")
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert [text for text in texts if re.search(r"pitbook |--[a-z]", text)] == []


def test_the_warnings_that_are_listed_are_those_that_are_given():
    calls = [
        node for node in nodes("ledger") if isinstance(node, ast.Call) and ast.unparse(node.func) == "CodedWarning"
    ]
    assert {call.args[0].value for call in calls} == WARNINGS.keys()


def test_every_remedy_is_worded_with_real_commands():
    assert WAYS_ON.keys() == set(get_args(Remedy))
    named = [command for text in WAYS_ON.values() for command in re.findall(r"pitbook ([^`]+)", text)]
    assert [each for each in named if not any(f"{each} ".startswith(f"{path} ") for path in paths())] == []


def test_every_remedy_is_used_and_comes_with_the_facts_that_its_words_need():
    used = set()
    for node in nodes("engine", "ledger", "cli"):
        if not isinstance(node, ast.Call):
            continue
        given = [keyword.value for keyword in node.keywords if keyword.arg == "remedy"]
        for argument in given + node.args[: ast.unparse(node.func) == "Facts"]:
            for remedy in {each.value for each in ast.walk(argument) if isinstance(each, ast.Constant)} - {None}:
                needed = set(re.findall(r"{(\w+)}", WAYS_ON[remedy])) - {"name", "early"}
                assert needed <= {keyword.arg for keyword in node.keywords}, ast.unparse(node)
                used.add(remedy)
    assert used == WAYS_ON.keys()
