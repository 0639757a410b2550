"""All that outside programs may rely on, a line a promise. A line of surface.txt is never removed or changed."""

import inspect
import json
import os
from pathlib import Path
from unittest import mock

import msgspec
import pytest

from cli import main
from cli.app import registry as menu
from engine.blackjack.rules import Rules
from engine.blackjack.settlement import Game
from engine.catalogue import COMMANDS, EVENTS
from engine.commands.drop_sheets import BoxCount
from engine.commands.patrons import Listing
from engine.commands.printing import Subject
from engine.money import Currency
from engine.refusal import CODES
from engine.streams.casino import GameTerms, ServerKeys, Settings, Stop
from engine.streams.day import Concern
from engine.table.positions import Player
from engine.table.table_events import CarriedOver, Result
from ledger.server import openapi
from ops.reference import built
from tests.frozen.tour import Tour

SNAPSHOT = Path(__file__).with_name("surface.txt")
WITH_NO_ANSWER_OF_THEIR_OWN = {"run", "console", "serve"}
KEYED_BY_DATA = ("net", "due", "changes", "players", "hard", "soft", "pairs", "legend", "stored")


def options():
    for path in menu.paths():
        arguments = [each for each in built(path).params if each.param_type_name == "argument"]
        for number, each in enumerate(arguments, 1):
            yield f"command {path}: argument {number} {each.metavar}" + " required" * each.required
        for each in built(path).params:
            if each not in arguments:
                yield f"command {path}: {each.opts[0]}" + " required" * each.required


def fields(value, path):
    if isinstance(value, list):
        yield from (field for item in value for field in fields(item, f"{path}[]"))
    elif isinstance(value, dict) and not path.endswith(KEYED_BY_DATA):
        yield from (field for name, item in value.items() for field in fields(item, f"{path}.{name}"))
    elif value is not None:
        yield f"{path} {type(value).__name__}"


def answers(folder):
    with mock.patch.dict(os.environ), Tour(folder) as tour:
        tour.run(os.environ)
        for line in (
            "rules list", "rules show house", "rules edge house", "rules strategy house",
            f"audit seal --out {folder} --key {folder}/a.pem",
            f"audit export --out {folder}/day.zip --key {folder}/b.pem",
            f"backup {folder}/backup.db", f"copy {folder}/copy.db",
            f"restore {folder}/backup.db --db {folder}/restored.db", "db upgrade", "rebuild", "doctor",
            f"simulate --tables 1 --rounds 2 --plant unlogged-slip --db {folder}/training.db", f"demo --out {folder}",
        ):  # fmt: skip
            tour.attempt(line)
    assert menu.paths().keys() - tour.answers.keys() == WITH_NO_ANSWER_OF_THEIR_OWN
    for path, given in tour.answers.items():
        # The demo holds a reconciliation, whose fields are listed under `audit reconcile`.
        yield from (
            f"json {path}: {field}"
            for answer in given
            for field in fields(answer, "")
            if ".reconciliation." not in field
        )


def stored():
    parts = (
        BoxCount,
        CarriedOver,
        Currency,
        Game,
        GameTerms,
        Listing,
        Player,
        Result,
        Rules,
        ServerKeys,
        Settings,
        Concern,
        Stop,
        Subject,
    )
    for name, kind in (EVENTS | COMMANDS | {f"part {kind.__name__}": kind for kind in parts}).items():
        yield f"stored {name}"
        for field in msgspec.structs.fields(kind):
            default = field.default_factory() if field.default_factory is not msgspec.NODEFAULT else field.default
            yield f"stored {name}.{field.name}" + ("" if field.required else f" = {default!r}")


def kinds(schema):
    """Each type that a value may have, by itself, so that a later release can add another."""
    if "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    elif "anyOf" in schema:
        yield from (kind for each in schema["anyOf"] for kind in kinds(each))
    elif "enum" in schema:
        yield from map(repr, schema["enum"])
    elif inner := schema.get("items") or schema.get("additionalProperties"):
        yield from (f"{schema['type']} of {kind}" for kind in kinds(inner))
    else:
        yield from [schema.get("type", "any")] if not isinstance(schema.get("type"), list) else schema["type"]


def routes():
    described = json.loads(openapi.document())
    for path, methods in described["paths"].items():
        ((method, operation),) = methods.items()
        route = f"route {method.upper()} {path}"
        yield from (f"{route}: {each['in']} {each['name']}" for each in operation.get("parameters", ()))
        for side, part in (("takes", operation.get("requestBody")), ("gives", operation["responses"]["200"])):
            for media, content in part["content"].items() if part else ():
                data = content["schema"].get("properties", {}).get("data", {})
                yield from (
                    f"{route}: {side} {media} {kind}" for kind in kinds(data.get("contentSchema", content["schema"]))
                )
    for name, schema in described["components"]["schemas"].items():
        # Events are listed as they are stored, and every call has the same fields around its command.
        if name not in EVENTS and (not name.startswith("Call_") or "BuyIn" in name):
            for field, its in schema.get("properties", {}).items():
                required = " required" * (field in schema.get("required", ()))
                yield from (f"schema {name}.{field}: {kind}{required}" for kind in kinds(its))


@pytest.fixture(scope="module")
def surface(tmp_path_factory):
    return {
        *options(),
        *answers(tmp_path_factory.mktemp("tour")),
        *stored(),
        *routes(),
        *(f"refusal {code}: status {status.value}" for status, codes in CODES.items() for code in codes),
        f"python cli.main.main({', '.join(inspect.signature(main.main).parameters)})",
    }


def test_no_promise_is_broken_and_every_new_one_is_listed(surface):
    promised = set(SNAPSHOT.read_text().splitlines())
    # What was required may become optional: every call that gave it still works.
    broken = {line for line in promised if surface.isdisjoint({line, line.removesuffix(" required")})}
    assert not broken, "These would break:\n" + "\n".join(sorted(broken))
    assert not surface - promised, "Add these to surface.txt:\n" + "\n".join(sorted(surface - promised))
