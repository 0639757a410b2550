"""Finds out who signs a command, by rehearsing it until the engine is content."""

import re

from cli.client.session import Podium
from cli.console import dialogs
from cli.console.screen import Booth
from engine.commands.command import Command
from engine.log import Recorded
from engine.refusal import Refusal
from engine.text import key
from ledger.reports import live
from ledger.service.receipts import Answer

_WAY_ON = re.compile(r" Add --sign (\w+).*")
_WRONG_PERSON = ("unknown-staff", "dismissed", "locked-out", "signature-needed")


def gather_signers(podium: Podium, booth: Booth, command: Command) -> None:
    """Leaves them in the podium's options. No PIN is asked for until they are all known."""
    named, error = bool(podium.options.signers), ""
    outcome = _rehearsed(podium, command, podium.options.signers)
    while isinstance(outcome, Refusal):
        if outcome.code != "signature-needed":
            raise outcome
        (name,) = dialogs.signers(booth, _plain(outcome), [("name", _likely(podium, outcome))], error)
        before = podium.options.signers
        after = _rehearsed(podium, command, (*before, name)) if name else outcome
        if isinstance(after, Refusal) and after.code in _WRONG_PERSON and not _gets_further(outcome, after):
            error = after.message if after.code != outcome.code else f"{name} cannot sign here." * bool(name)
            podium.options = podium.options.under({"signers": before})
        else:
            outcome, error = after, ""
    if outcome.get("awaits") and not named:
        _rest_of_the_slip(podium, booth, command, outcome)


def _gets_further(before: Refusal, after: Refusal) -> bool:
    return after.code == before.code and after.message != before.message


def _rest_of_the_slip(podium: Podium, booth: Booth, command: Command, slip: Answer) -> None:
    dealer, before, error = _dealer(podium, slip["table"]), podium.options.signers, ""
    due = [(role, dealer if role == "dealer" else "") for role in slip["awaits"]]
    text = f"{slip['amount']:,} for {slip['table']}. From the first name left empty, the slip waits."
    while True:
        names = [*dialogs.signers(booth, text, due, error), ""]
        outcome = _rehearsed(podium, command, (*before, *names[: names.index("")]))
        if not isinstance(outcome, Refusal):
            return
        if outcome.code not in _WRONG_PERSON:
            raise outcome
        error = _plain(outcome)


def _rehearsed(podium: Podium, command: Command, signers: tuple[str, ...]) -> Answer | Refusal:
    podium.options = podium.options.under({"signers": signers})
    try:
        return podium.rehearse(command)
    except Recorded:
        return {}
    except Refusal as refusal:
        return refusal


def _plain(refusal: Refusal) -> str:
    return _WAY_ON.sub("", refusal.message)


def _likely(podium: Podium, refusal: Refusal) -> str:
    """Whom the refusal names, or else the table's dealer."""
    named = _WAY_ON.search(refusal.message)
    name = named[1] if named and named[1] != "NAME" else _dealer(podium, podium.doing.table)
    return "" if key(name) in map(key, (podium.actor, *podium.options.signers)) else name


def _dealer(podium: Podium, table: str | None) -> str:
    with podium.clerk() as clerk:
        return live.dealer_of(clerk, table) or ""
