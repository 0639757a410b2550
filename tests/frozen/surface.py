"""What the user docs show to a program, and what is stored: for each place, the facts that hold of it.

A place is named as a caller meets it, by a command, a route or a stored type and then a path. No class's name is in it.
"""

import inspect
import json
import re
from collections import defaultdict
from itertools import chain
from pathlib import Path

import msgspec

from cli import main
from cli.app import registry
from engine.catalogue import COMMANDS, EVENTS
from engine.refusal import CODES
from ledger.server import openapi
from ops.reference import built

REQUIRED = "required"
KEYED_BY_DATA = ("net", "stored")
RECONCILED = (
    "opener closer fills credits buy_ins buy_ins_unkeyed markers_issued markers_repaid_chips markers_repaid_cash "
    "win_logged win_unlogged logged_percent win_counted drop hold_percent tokes rulings goodwill promotions "
    "tray_expected tray_variance box box_expected box_variance opener_variance "
    "coupon_wins coupons coupons_expected coupon_variance"
)
# The fields of --json that a page names, beside the `position` and `warnings` of every command that records.
IN_THE_MANUAL = {
    "any refusal": "code message",
    "play": "table round settled net awaiting moves",
    "log": "stored hash",
    "terminal add": "link",
    "report shift": RECONCILED,
    "audit reconcile": RECONCILED,
    "report ratings": "boxes",
    "report watch": "too_few",
}


def options():
    for path in registry.paths():
        parameters = built(path).params
        arguments = [each for each in parameters if each.param_type_name == "argument"]
        for each in parameters:
            name = f"#{arguments.index(each) + 1}" if each in arguments else each.opts[0]
            yield f"pitbook {path}", name
            if each.required:
                yield f"pitbook {path} {name}", REQUIRED


def fields(value, place):
    if isinstance(value, list):
        for item in value:
            yield from fields(item, f"{place}[]")
    elif isinstance(value, dict) and not place.endswith(KEYED_BY_DATA):
        for name, item in value.items():
            yield from fields(item, f"{place}.{name}")
    elif value is not None:
        yield place, type(value).__name__


def printed(answers):
    for path, given in answers.items():
        shown = f"position warnings {IN_THE_MANUAL.get(path, '')}".split()
        for answer in given:
            for field, kind in fields(answer, ""):
                name = field.rpartition(".")[2].removesuffix("[]")
                if name in shown and (field.count(".") == 1 or name not in ("position", "warnings")):
                    yield f"--json {path} {field}", kind


class Schemas:
    def __init__(self, components):
        self.components = components

    def resolved(self, schema):
        return self.components[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def facts(self, schema, place, *, sent):
        """Of what a caller sends or has stored, it also matters what may be left out."""
        if "default" in schema and place.startswith("stored "):
            yield place, f"default {json.dumps(schema['default'])}"
        schema = self.resolved(schema)
        for part in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
            tag = self.resolved(part).get("properties", {}).get("type", {}).get("enum")
            yield from self.facts(part, f"{place}({tag[0]})" if sent and tag else place, sent=sent)
        for value in schema.get("enum", ()):
            yield place, json.dumps(value)
        if "type" in schema and (sent or schema["type"] != "null"):
            yield place, schema["type"]
        for name, field in schema.get("properties", {}).items():
            yield from self.facts(field or {"type": "any"}, f"{place}.{name}", sent=sent)
            if sent and name in schema.get("required", ()):
                yield f"{place}.{name}", REQUIRED
        for number, item in enumerate(schema.get("prefixItems", ())):
            yield from self.facts(item, f"{place}[{number}]", sent=sent)
        if inner := schema.get("items") or schema.get("additionalProperties"):
            yield from self.facts(inner, f"{place}[]", sent=sent)
        if "contentSchema" in schema:
            yield from self.facts(schema["contentSchema"], place, sent=sent)


def stored():
    kinds = EVENTS | COMMANDS
    schemas, components = msgspec.json.schema_components(list(kinds.values()))
    for name, schema in zip(kinds, schemas, strict=True):
        facts = Schemas(components).facts(schema, f"stored {name}", sent=True)
        yield from (each for each in facts if each[0] != f"stored {name}.type")


def routes():
    described = json.loads(openapi.document())
    schemas = Schemas(described["components"]["schemas"])
    operations = {path: next(iter(methods.items())) for path, methods in described["paths"].items()}
    for path, (method, operation) in operations.items():
        route = f"{method.upper()} {path}"
        for each in operation.get("parameters", ()):
            yield route, f"{each['in']} {each['name']}"
        if "/previews/" in path and _bodies(operation) == _bodies(operations[path.replace("previews", "commands")][1]):
            yield route, "as its command"
            continue
        takes, gives = _bodies(operation)
        for content in takes.values():
            for place, fact in schemas.facts(content["schema"], f"{route} takes ", sent=True):
                # Every call has the same fields around its command.
                if "/commands/" not in path or path.endswith("/BuyIn") or " .command" in place:
                    yield place.strip(), fact
        for media, content in gives.items():
            yield route, media
            for place, fact in schemas.facts(content["schema"], f"{route} gives ", sent=False):
                # An event's fields are listed as they are stored.
                if ".stored." not in place:
                    yield place.strip(), fact


def _bodies(operation):
    return operation.get("requestBody", {}).get("content", {}), operation["responses"]["200"]["content"]


def gathered(*sources):
    places = defaultdict(set)
    for place, fact in chain(*sources):
        places[place].add(fact)
    return dict(places)


def surface(answers):
    """`answers` has what each command printed with --json."""
    refusals = ((f"refusal {code}", f"status {status.value}") for status, codes in CODES.items() for code in codes)
    python = [("python cli.main.main", ", ".join(inspect.signature(main.main).parameters))]
    return gathered(options(), printed(answers), stored(), routes(), refusals, python)


def broken(promised, now):
    """A release may add what it likes, so long as no caller has to send more than before."""
    for place, facts in promised.items():
        holds = now.get(place, set())
        for fact in sorted(facts - holds - {REQUIRED}):
            if not (fact.startswith('"') and "string" in holds):
                yield f"{place}: {fact} is gone"
    for place, facts in now.items():
        owner = re.sub(r" ?[ .][^ .]+$", "", place)
        if REQUIRED in facts and owner in promised and REQUIRED not in promised.get(place, ()):
            yield f"{place} is now required"


def read(leaving_out=None):
    """Each release's file has the places that it added or changed."""
    files = [file for file in sorted(Path(__file__).parent.glob("*/surface.txt")) if file.parent != leaving_out]
    lines = (line.partition(": ") for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return {place: set(facts.split(" | ")) for place, _, facts in lines}


def write(file, places):
    lines = (f"{place}: {' | '.join(sorted(facts))}\n" for place, facts in sorted(places.items()))
    file.write_text("".join(lines), encoding="utf-8")
