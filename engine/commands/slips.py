"""Fills and credits. The cage moves at the cashier's signature, and the tray at the dealer's."""

from engine import text
from engine.accounting.money import Chips, value
from engine.commands.command import Command, a, need, signed_as
from engine.events import AnyEvent
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import day, slip
from engine.streams.slip import ROUTE, Kind, Slip
from engine.streams.staff import Role
from engine.table import events as e
from engine.table.state import Table


class RaiseSlip(Command, frozen=True, tag="RaiseSlip"):
    roles = ROUTE["fill"]
    kind: Kind
    table: str
    chips: Chips
    received: Chips | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.open_table(self.table)
        pit.casino.in_chips(value(self.chips))
        raised = slip.SlipRaised(pit.floor.slips + 1, self.kind, table.name, self.chips, table.stream)
        blank = Slip(raised.serial, self.kind, table.name, self.chips, table.stream, stamp.time)
        return _signed(pit, stamp, blank, self.received, [raised])


class SignSlip(Command, frozen=True, tag="SignSlip"):
    roles = ROUTE["fill"]
    serial: int
    received: Chips | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        return _signed(pit, stamp, _unfinished(pit, self.serial), self.received, [])


class VoidSlip(Command, frozen=True, tag="VoidSlip"):
    roles = ROUTE["fill"]
    serial: int
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        paper = _unfinished(pit, self.serial)
        need(pit, stamp, "cashier", "A void")
        witnesses = [name for name in signed_as(pit, stamp, *self.roles, "counter") if name not in paper.signed]
        if not any(witness != cashier for witness in witnesses for cashier in signed_as(pit, stamp, "cashier")):
            raise Refusal(
                "signature-needed",
                f"Beside the cashier, a void needs someone who is not on the slip, as {listed(paper.signed)} "
                f"{'are' if len(paper.signed) > 1 else 'is'}.",
                Facts("add-signer", roles=(*self.roles, "counter")),
            )
        to_cage = paper.in_transit if paper.kind == "fill" else 0
        voided = Write(
            slip.stream(paper.serial),
            [slip.SlipVoided(paper.serial, text.prose(self.reason, "The reason"), to_cage)],
        )
        if paper.kind == "fill" or not paper.in_transit:
            return [voided]
        table = pit.open_table(paper.table)
        return [
            *_listed(pit, table, paper),
            Write(table.stream, [e.CreditReturned(paper.serial, paper.amount)]),
            voided,
        ]


def _unfinished(pit: Pit, serial: int) -> Slip:
    paper = pit.slip(serial)
    if not paper.awaits:
        raise Refusal(
            "slip-finished", f"Slip {serial} is {paper.status}.", Facts(None if paper.void else "recount-slip")
        )
    return paper


def _signed(pit: Pit, stamp: Stamp, paper: Slip, received: Chips | None, events: list[AnyEvent]) -> list[Write]:
    signatures = _signatures(pit, stamp, paper)
    finishes = len(signatures) == len(paper.awaits)
    if received is not None and not finishes:
        raise Refusal(
            "signature-needed",
            f"Only the {ROUTE[paper.kind][-1]}, who signs last, can say what was received.",
            Facts(roles=paper.awaits[len(signatures) :], signed=len(signatures)),
        )
    came = paper.chips if received is None else received
    serial, sent, fill = paper.serial, paper.amount, paper.kind == "fill"

    at_the_table = []
    for role, name in signatures:
        table = pit.open_table(paper.table) if role == "dealer" else None
        events.append(slip.SlipSigned(serial, role, name, table.stream if table else None))
        if role == "cashier":
            events.append(slip.FillSent(serial, sent) if fill else slip.CreditReceived(serial, value(came), sent))
        if table:
            moved = e.FillReceived(serial, value(came), sent) if fill else e.CreditSent(serial, sent)
            at_the_table.append(Write(table.stream, [moved]))
    if finishes:
        events.append(slip.SlipFinished(serial, came))
    listing = _listed(pit, pit.table(paper.table), paper) if at_the_table or not paper.signed else []
    return [*listing, *at_the_table, Write(slip.stream(serial), events)]


def _signatures(pit: Pit, stamp: Stamp, paper: Slip) -> list[tuple[Role, str]]:
    """Everyone present signs when their turn comes, and a signer whose turn does not come is refused."""
    present = [name for name in stamp.people if name not in paper.signed]
    signatures = _furthest(pit, paper.table, paper.awaits, present)
    present = [name for name in present if name not in (signer for _, signer in signatures)]
    early = [
        name for name in present if name != stamp.actor or pit.person(name).may_be(*paper.awaits[len(signatures) :])
    ]
    if not signatures or (early and len(signatures) < len(paper.awaits)):
        role = paper.awaits[len(signatures)]
        dealer = pit.table(paper.table).dealer if role == "dealer" else None
        who = f"{paper.table}'s dealer, {dealer}" if dealer else a(role)
        raise Refusal(
            "signature-needed",
            f"The next to sign is {who}. A {paper.kind} is signed by different people, in this order: "
            f"{', '.join(ROUTE[paper.kind])}.",
            Facts(
                "add-signer",
                name=dealer,
                roles=(role,),
                signed=len(signatures),
                early=tuple(early) if signatures else (),
            ),
        )
    return signatures


def _furthest(pit: Pit, table: str, route: tuple[Role, ...], present: list[str]) -> list[tuple[Role, str]]:
    """Someone with several roles takes the place that lets the slip go furthest, and the dealer keeps the dealer's."""
    if not route:
        return []
    role, dealer = route[0], pit.table(table).dealer
    if role == "dealer":
        able = [name for name in present if name == dealer]
    else:
        able = [
            name for name in present if pit.person(name).may_be(role) and not (name == dealer and "dealer" in route)
        ]
    ways = (
        [(role, name), *_furthest(pit, table, route[1:], [other for other in present if other != name])]
        for name in able
    )
    return max(ways, key=len, default=[])


def _listed(pit: Pit, table: Table, paper: Slip) -> list[Write]:
    shift = pit.shift(table.opening.shift)
    return (
        []
        if paper.serial in shift.slips
        else [Write(day.stream(shift.name), [day.SlipListed(shift.name, paper.serial)])]
    )
