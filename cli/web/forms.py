"""A form: what it asks, the command that it sends, and what becomes of a refusal.

The command is made from what was posted alone. So a form that is sent twice is the same request twice, whatever the
first one changed, and its key gets it the first answer again.
"""

from collections.abc import Callable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from starlette.responses import Response

from cli.render.cells import without_commands
from cli.web.page import VIEWS, Page, new_key
from cli.web.typed import Mistyped, Typed
from engine.commands.command import Command
from engine.refusal import Refusal, Status
from engine.streams.staff import Role, fills
from ledger.api import wire
from ledger.api.credentials import Pin
from ledger.api.requests import Private, Provided, Request
from ledger.api.results.receipts import Answer
from ledger.reports.staff import ListStaff

MOST_SIGNERS = 6
SIGNERS = "signers"


class Field(Struct, frozen=True):
    name: str
    label: str
    kind: Literal["text", "amount", "number", "choice", "chips", "hidden", "date"] = "text"
    options: Sequence[tuple[str, str]] = ()
    """Each value and its label: all that can be chosen, or else presets to tap."""
    value: str = ""
    hint: str = ""
    at_once: bool = False
    """Tapping a preset sends the form."""


class Signer(Struct, frozen=True):
    role: Role | None = None
    name: str | None = None


class Form(Struct, frozen=True):
    title: str
    back: str
    fields: Sequence[Field] = ()
    signers: Sequence[Signer] = ()
    """Those who usually sign beside whoever holds the device. Anyone else can be added."""
    about: str = ""
    button: str = "Record"
    provided: Provided | None = None
    carries: Sequence[str] = ()
    """What a form that stood in another page posts beside its fields."""
    template: str = "a_form.html"
    more: dict[str, object] = {}


class Order(Struct, frozen=True):
    command: Command
    private: Private = Private()


Build = Callable[[Typed], Command | list[Order]]
"""Where there are several, the later ones key again what the first took out."""
Describe = Callable[[Page], Form]
Tell = Callable[[Page, Answer], str]

_BLAMES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("not-in-chips", "over-credit-limit", "not-owed", "bad-limits", "over-the-tray"), ("amount",)),
    "bad-chips": ("chips",),
    **dict.fromkeys(("unknown-patron", "patron-excluded", "patron-exists"), ("patron",)),
    **dict.fromkeys(("seat-taken", "seat-empty"), ("to_seat",)),
    "dealer-busy": ("dealer",),
    **dict.fromkeys(("bad-name", "table-open", "unknown-table", "shift-exists"), ("name", "to_table", "patron")),
    **dict.fromkeys(("bad-text", "reason-needed"), ("note", "reason")),
}
"""The field, by its name or its kind, beside which each refusal belongs."""
_OF_SIGNERS = ("signature-needed", "wrong-pin", "locked-out", "dismissed", "terminal-locked", "unknown-staff")


def action(path: str, build: Build, tell: Tell | None = None) -> Callable[[Describe], Describe]:
    """Serves a form at a path. `tell` has more to say than the receipt's own sentence."""

    def register(describe: Describe) -> Describe:
        VIEWS[path] = lambda page: (
            _submitted(page, describe, build, tell) if page.request.method == "POST" else _shown(page, describe(page))
        )
        return describe

    return register


def _shown(page: Page, form: Form, errors: dict[str, str] | None = None, key: str | None = None) -> Response:
    staff = [each for each in page.ask(ListStaff()).figures.staff if each.status != "dismissed"]
    usual = [each for each in form.signers if each.name != page.name]
    rows = [(each, [one.name for one in staff if _could_sign(each, one.name, one.roles, page)]) for each in usual]
    others = [each.name for each in staff if each.name != page.name]
    extra = sum(bool(page.posted.get(f"signer.{number}")) for number in range(len(rows), MOST_SIGNERS))
    rows += [(Signer(), others)] * min(extra + 1, MOST_SIGNERS - len(rows))
    return page.show(
        form.template,
        422 if errors else 200,
        form=form,
        errors=errors or {},
        key=key or new_key(),
        signers=rows,
        usual_signers=len(usual),
        carried={name: page.posted[name] for name in form.carries if name in page.posted},
        provided=page.posted.get("provided") or (form.provided and msgspec.json.encode(form.provided).decode()),
        **form.more,
    )


def _could_sign(signer: Signer, name: str, roles: Sequence[Role], page: Page) -> bool:
    if signer.name:
        return name == signer.name
    return name != page.name and (signer.role is None or fills(tuple(roles), (signer.role,)))


def _submitted(page: Page, describe: Describe, build: Build, tell: Tell | None) -> Response:
    try:
        first, *later = _requests(page, build)
        _told(page, answer := page.client.execute(first))
    except Mistyped as mistake:
        return _again(page, describe, mistake.message, (mistake.field,))
    except Refusal as refusal:
        return _refused(page, describe, refusal)
    try:
        for request in later:
            _told(page, page.client.execute(request))
    except Refusal as refusal:
        page.flash("bad", f"That stands, and it is not yet keyed again. {without_commands(refusal.message)}")
    if tell:
        page.flash("good", tell(page, answer))
    return page.go_to(page.posted.get("back", "/"))


def _told(page: Page, answer: Answer) -> None:
    page.flash("good", without_commands(answer.message or "") or "Recorded.")
    for warning in answer.warnings:
        page.flash("warn", without_commands(warning))


def _requests(page: Page, build: Build) -> list[Request]:
    assert page.person is not None
    built = build(Typed({**page.given, **page.posted, **page.request.path_params}, page.casino))
    orders = built if isinstance(built, list) else [Order(built)]
    if not orders or any(type(each.command) not in wire.ROUTED_COMMANDS for each in orders):
        raise Mistyped("", "This form cannot be read. Open it again.")
    signed = [(page.posted.get(f"signer.{number}"), page.posted.get(f"pin.{number}")) for number in range(MOST_SIGNERS)]
    if not (key := page.posted.get("key")):
        raise Mistyped("", "This form has no key. Look it over, and send it again.")
    try:
        provided = msgspec.json.decode(page.posted.get("provided") or "null", type=Provided | None)
    except ValueError:
        raise Mistyped("", "This form cannot be read. Open it again.") from None
    return [
        Request(
            command=order.command,
            actor=page.person.ticket,
            signers=tuple(Pin(name, pin) for name, pin in signed if name and pin),
            terminal=page.terminal,
            key=f"web:{key}:{number}",
            temporary=True,
            private=order.private,
            provided=provided,
        )
        for number, order in enumerate(orders)
    ]


def _refused(page: Page, describe: Describe, refusal: Refusal) -> Response:
    said = without_commands(refusal.message)
    if refusal.facts.remedy == "give-pin" or refusal.code == "not-enrolled":
        raise refusal
    if refusal.code == "changed-meanwhile":
        page.flash("bad", f"{said} Nothing was recorded.")
        return page.go_to(page.posted.get("back", "/"))
    if refusal.code == "id-reused":
        return _again(
            page, describe, "This form was already sent with other values. Look before you send it again.", ()
        )
    if refusal.status in (Status.UNAVAILABLE, Status.BUG):
        # It may have been recorded, so the form keeps its key.
        said += " Send it again: it is recorded once at most."
        return _again(page, describe, said, (), key=page.posted["key"])
    return _again(page, describe, said, (SIGNERS,) if refusal.code in _OF_SIGNERS else _BLAMES.get(refusal.code, ()))


def _again(page: Page, describe: Describe, said: str, blamed: Sequence[str], key: str | None = None) -> Response:
    try:
        form = describe(page)
    except Refusal:
        return page.show("refused.html", 422, said=said, back=page.posted.get("back", "/"))
    seen = [each for each in form.fields if each.kind != "hidden"]
    fields = (each.name for each in seen if each.name in blamed or each.kind in blamed)
    return _shown(page, form, {SIGNERS if SIGNERS in blamed else next(fields, ""): said}, key)
