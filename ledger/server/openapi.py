"""The OpenAPI document, made from the same types that the routes decode and encode."""

import inspect
from functools import cache
from typing import Any, get_args, get_origin

import msgspec

from engine.commands.patrons import ImportPatrons
from engine.controls.signatures import a
from engine.refusal import listed
from ledger.api import queries as q
from ledger.api import wire
from ledger.api.credentials import Login, Pin, Ticket
from ledger.api.results.log import LoggedEvent
from ledger.api.results.receipts import answer_type
from ledger.api.results.report import Heading, Report
from ledger.reports.catalogue import QUERIES
from ledger.server import problems
from ledger.server.routes import COMMANDS, SUBSCRIPTIONS, call_of

Json = dict[str, Any]

_STREAM = "text/event-stream"


def _header(name: str, about: str) -> Json:
    return {"name": name, "in": "header", "description": about, "schema": {"type": "string"}}


_KEY = _header(wire.KEY, "It makes a retry safe. Write % and anything but ASCII as in a URL.")
_TICKET = _header(wire.TICKET, "Who asks: the JSON that /v1/tickets answered with, as it is or encoded as in a URL.")
_SENDER = _header(wire.TICKET, "The actor's ticket, for a body of more than 1 MiB.")
_RESUME = _header(
    "Last-Event-ID", "The id of the last event that was received, or a position. The stream goes on after it."
)
_PREVIEW = "What it would answer. The actor needs a ticket."
_WITHDRAWAL = "Whether the request with this key was recorded. If not, this terminal's will be refused, should it come."


def _about(kind: Any) -> str:
    roles = f"For {listed(map(a, kind.roles), 'or')}." if kind.roles else ""
    return f"{inspect.cleandoc(kind.__doc__ or '')} {roles}".strip()


def _event(data: Json) -> Json:
    """Of a stream. A `refusal` has a problem as its data, and the `end` has null."""
    fields = {
        "id": {"type": "string"},
        "event": {"enum": ["message", "refusal", "end"]},
        "data": {"type": "string", "contentMediaType": "application/json", "contentSchema": data},
    }
    return {"type": "object", "properties": fields}


class _Document:
    def __init__(self) -> None:
        self.paths: Json = {}
        self._types: list[tuple[Any, Json]] = []

    def schema(self, kind: Any) -> Json:
        """It is filled in at the end, when all of the types can be named together."""
        if get_origin(kind) is Report:
            return {"allOf": [self.schema(get_args(kind)[0]), self.schema(Heading)]}
        self._types.append((kind, {}))
        return self._types[-1][1]

    def add(self, path: str, takes: Any, gives: Any, about: str, media: str = "application/json", **more: Any) -> None:
        content = {"schema": self.schema(gives)}
        if media == _STREAM:
            content = {"schema": _event({"anyOf": [content["schema"], self.schema(wire.Problem | None)]})}
        refusal = {problems.MEDIA_TYPE: {"schema": self.schema(wire.Problem)}}
        operation = {
            "operationId": path.removeprefix("/v1").strip("/").replace("/", "."),
            "description": about,
            "responses": {
                "200": {"description": "Done.", "content": {media: content}},
                "default": {"description": "Refused.", "content": refusal},
            },
        }
        if takes:
            operation["requestBody"] = {
                "required": True,
                "content": {"application/json": {"schema": self.schema(takes)}},
            }
        self.paths[path] = {"post" if takes else "get": operation | more}

    def components(self) -> Json:
        kinds = [kind for kind, _ in self._types]
        schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
        for (_, place), schema in zip(self._types, schemas, strict=True):
            place.update(schema)
        # The route already says which it is.
        for kind in (*COMMANDS.values(), *QUERIES.values(), *SUBSCRIPTIONS.values()):
            components[kind.__name__]["required"].remove("type")
        # Every report's heading has it too, and a generator cannot merge the two.
        del components["SettingsView"]["properties"]["controls"]
        components["SettingsView"]["required"].remove("controls")
        return components


def _for_generators(part: Any) -> Any:
    """The same meaning, without what the usual generators of clients trip over."""
    if isinstance(part, list):
        return list(map(_for_generators, part))
    if not isinstance(part, dict):
        return part
    part = {key: _for_generators(value) for key, value in part.items()}
    # maxItems already says where a tuple ends.
    if part.get("items") is False:
        del part["items"]
    # openapi-typescript takes a field that has a default for one that must be sent.
    if "default" in part and part.keys() & {"type", "anyOf", "enum", "$ref"}:
        default = msgspec.json.encode(part.pop("default")).decode()
        part["description"] = f"{part.get('description', '')} Default: {default}.".strip()
    return part


@cache
def document() -> bytes:
    api = _Document()
    api.add("/health", None, wire.Health, "Whether the server can read its database.", security=[])
    api.add("/metrics", None, str, "For Prometheus.", "text/plain")
    api.add("/v1/join", wire.Join, wire.Joined, "Enrol with a manager's token.", security=[])
    api.add("/v1/tickets", Pin | Login, Ticket, "Check a PIN once, for the requests that follow from this terminal.")
    api.add("/v1/withdrawals", wire.Withdrawal, bool, _WITHDRAWAL)
    for name, command in COMMANDS.items():
        answer, sender = answer_type(command), [_SENDER] if command is ImportPatrons else []
        api.add(f"/v1/commands/{name}", call_of(command), answer, _about(command), parameters=[_KEY, *sender])
        api.add(f"/v1/previews/{name}", call_of(command), answer, _PREVIEW, parameters=sender)
    for name, query in QUERIES.items():
        api.add(f"/v1/queries/{name}", query, q.result_type(query), _about(query), parameters=[_TICKET])
    for name, stream in SUBSCRIPTIONS.items():
        api.add(
            f"/v1/streams/{name}", stream, q.result_type(stream), _about(stream), _STREAM, parameters=[_TICKET, _RESUME]
        )
    filters = [
        {"name": field.name, "in": "query", "schema": api.schema(field.type)}
        for field in msgspec.structs.fields(q.EventFilter)
    ]
    api.add("/v1/events", None, LoggedEvent, _about(q.FollowEvents), _STREAM, parameters=[_TICKET, _RESUME, *filters])
    terminal = {"type": "http", "scheme": "basic", "description": "An enrolled terminal's name and secret."}
    return msgspec.json.encode(
        {
            "openapi": "3.1.0",
            "info": {"title": "Pitbook", "version": wire.RELEASE},
            "security": [{"terminal": []}],
            "components": {"schemas": _for_generators(api.components()), "securitySchemes": {"terminal": terminal}},
            "paths": api.paths,
        }
    )
