"""Writes the pages that are made from the code: `make docs`. A test checks that they are current."""

import inspect
import re
from pathlib import Path
from typing import Any

import msgspec

from cli.app import dispatch as shell
from cli.app import registry as menu
from engine.catalogue import EVENTS
from engine.refusal import CODES
from ledger.api.warning_codes import WARNINGS

DOCS = Path(__file__).parents[1] / "docs"
MADE = "<!-- Made by `make docs`. Change the code, not this page. -->"
_SHARED = ("db", "actor", "as_json", "logs", "key", "signers", "happened")


def built(path: str) -> Any:
    name, _, verb = path.partition(" ")
    return shell.commands()[name].commands[verb] if verb else shell.commands()[name]


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _command(path: str) -> list[str]:
    command, verb = built(path), menu.verb(path)
    about = re.sub(r"\x08\n(.*?)\n\n", r"```text\n\1\n```\n\n", inspect.cleandoc(command.help), flags=re.DOTALL)
    rows = []
    for each in command.params:
        if each.name not in _SHARED:
            typed = each.metavar if each.param_type_name == "argument" else f"{each.opts[0]} {each.metavar}".strip()
            default = "" if each.default in (None, False) else f" Default: {each.default}."
            required = " Required." if each.required else ""
            rows.append(f"| `{_cell(typed)}` | {_cell(each.help)}{required}{default} |")
    flags = [f"`{each.opts[0]}`" for each in command.params if each.name in _SHARED[4:]]
    return [
        f"### pitbook {path}",
        about,
        "\n".join(f"    pitbook {example}" for example in verb.examples),
        *(["\n".join(["| takes | |", "| --- | --- |", *rows])] if rows else []),
        *([f"Also {', '.join(flags)}."] if flags else []),
    ]


def commands() -> str:
    parts = [
        "# Commands",
        MADE,
        "Every command takes `--db`, `--as`, `--json` and `--logs`. [scripting.md](scripting.md) explains those, and "
        "`--sign`, `--id` and `--happened`.",
    ]
    for panel, items in menu.MENU.items():
        parts.append(f"## {panel}")
        parts += [part for path in menu.paths() if path.split()[0] in items for part in _command(path)]
    return "\n\n".join(parts) + "\n"


def _codes(codes: dict[str, str]) -> str:
    return "\n".join(
        ["| code | meaning |", "| --- | --- |", *(f"| `{code}` | {said} |" for code, said in codes.items())]
    )


def refusals() -> str:
    parts = [
        "# Codes of refusals and warnings",
        MADE,
        "A code and its exit status never change. The wording of a message may.",
    ]
    for status, codes in CODES.items():
        parts += [f"## Status {status.value}: {status.name.lower().replace('_', ' ')}", _codes(codes)]
    about = (
        "A warning comes with something that was done, so the status is 0. An answer has its code in `coded_warnings`."
    )
    return "\n\n".join([*parts, "## Warnings", about, _codes(WARNINGS)]) + "\n"


def events() -> str:
    parts = [
        "# Events",
        MADE,
        "Every event that the log can hold, by its `type`. A field in brackets is left out when it has its default. "
        "Amounts are in minor units. "
        "[The log's format](../ledger/audit/FORMAT.md) has the entries that hold them, and their hash.",
    ]
    subjects: dict[str, list[str]] = {}
    for name, kind in EVENTS.items():
        fields = ", ".join(
            field.name if field.required else f"[{field.name}]" for field in msgspec.structs.fields(kind)
        )
        subjects.setdefault(kind.__module__.removesuffix(".events").rpartition(".")[2], []).append(
            f"| `{name}` | {_cell(kind.__doc__ or '')} | {fields} |"
        )
    for subject, rows in sorted(subjects.items()):
        parts += [
            f"## {subject.capitalize()}",
            "\n".join(["| type | meaning | fields |", "| --- | --- | --- |", *sorted(rows)]),
        ]
    return "\n\n".join(parts) + "\n"


PAGES = {"commands.md": commands, "refusals.md": refusals, "events.md": events}

if __name__ == "__main__":
    for page, text in PAGES.items():
        (DOCS / page).write_text(text(), encoding="utf-8")
