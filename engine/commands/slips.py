"""Fills and credits. The cage moves at the cashier's signature, and the tray at the dealer's."""

from engine import text
from engine.any_event import AnyEvent
from engine.commands.command import Command
from engine.commands.fields import Number, Stacks
from engine.controls.signatures import FLOOR_STAFF, a, need, signed_as
from engine.log import Stamp, Write
from engine.money import Chips, value
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams import day, slip
from engine.streams.slip import ROUTE, Kind, Slip
from engine.streams.staff import Role
from engine.table import table_events as e
from engine.table.state import Table


class RaiseSlip(Command, frozen=True, tag="RaiseSlip"):
    roles = ROUTE["fill"]
    kind: Kind
    table: str
    chips: Stacks
    received: Stacks | None = None
    closed: bool = False
    """It is for the float of a closed table."""

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        table = pit.table(self.table)
        if table.closer and not self.closed:
            raise Refusal("table-closed", f"{table.name} is closed.", Facts("open-or-float", table=table.name))
        closed_in = self._shift_of_a_float(pit, stamp, table) if self.closed else None
        pit.casino.in_chips(value(self.chips))
        raised = slip.SlipRaised(pit.floor.slips + 1, self.kind, table.name, self.chips, table.stream, closed_in)
        blank = Slip(raised.serial, self.kind, table.name, self.chips, table.stream, stamp.time, closed_in=closed_in)
        return _signed(pit, stamp, blank, self.received, [raised])

    def _shift_of_a_float(self, pit: Pit, stamp: Stamp, table: Table) -> str:
        if not table.closer:
            raise Refusal("table-open", f"{table.name} is open, so its slip is an ordinary one.")
        if table.closer.came_after(stamp.happened):
            raise Refusal("outside-time", f"That time is before {table.name} closed.", Facts("explain"))
        holds = table.closer.total + pit.floor.tables[text.key(table.name)].float_moved
        if self.kind == "credit" and value(self.chips) > holds:
            raise Refusal("not-in-chips", f"{table.name}'s float is only {pit.casino.currency.show(holds)}.")
        if pit.shift().signed_off:
            raise Refusal(
                "no-open-shift", "A slip belongs to a shift, and the last is signed off.", Facts("open-shift")
            )
        return pit.shift().name


class SignSlip(Command, frozen=True, tag="SignSlip"):
    roles = ROUTE["fill"]
    serial: Number
    received: Stacks | None = None

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        return _signed(pit, stamp, _unfinished(pit, self.serial), self.received, [])


class VoidSlip(Command, frozen=True, tag="VoidSlip"):
    roles = ROUTE["fill"]
    serial: Number
    reason: str

    def decide(self, pit: Pit, stamp: Stamp) -> list[Write]:
        paper = _unfinished(pit, self.serial)
        need(pit, stamp, "cashier", "A void")
        witnesses = [name for name in signed_as(pit, stamp, *self.roles, "counter") if name not in paper.signed]
        if not any(witness != cashier for witness in witnesses for cashier in signed_as(pit, stamp, "cashier")):
            raise Refusal(
                "signature-needed",
                f"Beside the cashier, a void needs someone who is not on the slip. That rules out "
                f"{listed(paper.signed)}.",
                Facts("add-signer", roles=(*self.roles, "counter")),
            )
        to_cage = paper.in_transit if paper.kind == "fill" else 0
        voided = Write(
            slip.stream(paper.serial),
            [slip.SlipVoided(paper.serial, text.prose(self.reason, "The reason"), to_cage)],
        )
        if paper.kind == "fill" or not paper.in_transit:
            return [voided]
        if _is_for_a_float(pit, paper):
            back = slip.FloatMoved(paper.serial, paper.table, paper.amount, paper.amount)
            return [Write(voided.stream, [back, *voided.events])]
        table = pit.open_table(paper.table)
        return [
            *_listed(pit, table, paper),
            Write(table.stream, [e.CreditReturned(paper.serial, paper.amount)]),
            voided,
        ]


def _is_for_a_float(pit: Pit, paper: Slip) -> bool:
    """If the table has opened since, the chips go to its tray like any others."""
    return bool(paper.closed_in and pit.table(paper.table).closer)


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
        table = pit.open_table(paper.table) if role == "dealer" and not _is_for_a_float(pit, paper) else None
        events.append(slip.SlipSigned(serial, role, name, table.stream if table else None))
        if role == "cashier":
            events.append(slip.FillSent(serial, sent) if fill else slip.CreditReceived(serial, value(came), sent))
        if table:
            moved = e.FillReceived(serial, value(came), sent) if fill else e.CreditSent(serial, sent)
            at_the_table.append(Write(table.stream, [moved]))
        elif role == "dealer":
            events.append(slip.FloatMoved(serial, paper.table, *((value(came), sent) if fill else (-sent, -sent))))
    if finishes:
        events.append(slip.SlipFinished(serial, came))
    listing = _listed(pit, pit.table(paper.table), paper) if at_the_table or not paper.signed else []
    return [*listing, *at_the_table, Write(slip.stream(serial), events)]


def _signatures(pit: Pit, stamp: Stamp, paper: Slip) -> list[tuple[Role, str]]:
    """Everyone present signs when their turn comes, and a signer whose turn does not come is refused."""
    present = [name for name in stamp.people if name not in paper.signed]
    dealer = None if _is_for_a_float(pit, paper) else pit.table(paper.table).dealer
    signatures = _furthest(pit, dealer, paper.awaits, present)
    present = [name for name in present if name not in (signer for _, signer in signatures)]
    early = [
        name for name in present if name != stamp.actor or pit.person(name).may_be(*paper.awaits[len(signatures) :])
    ]
    if not signatures or (early and len(signatures) < len(paper.awaits)):
        role = paper.awaits[len(signatures)]
        dealer = dealer if role == "dealer" else None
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


def _furthest(pit: Pit, dealer: str | None, route: tuple[Role, ...], present: list[str]) -> list[tuple[Role, str]]:
    """Someone with several roles takes the place that lets the slip go furthest, and the dealer keeps the dealer's."""
    if not route:
        return []
    role = route[0]
    if role == "dealer":
        # A closed table has no dealer, so any of the floor staff signs for its tray.
        able = [name for name in present if name == dealer or (not dealer and pit.person(name).may_be(*FLOOR_STAFF))]
    else:
        able = [
            name for name in present if pit.person(name).may_be(role) and not (name == dealer and "dealer" in route)
        ]
    ways = (
        [(role, name), *_furthest(pit, dealer, route[1:], [other for other in present if other != name])]
        for name in able
    )
    return max(ways, key=len, default=[])


def _listed(pit: Pit, table: Table, paper: Slip) -> list[Write]:
    shift = pit.shift(paper.shift if _is_for_a_float(pit, paper) else table.opened.shift)
    return (
        []
        if paper.serial in shift.slips
        else [Write(day.stream(shift.name), [day.SlipListed(shift.name, paper.serial)])]
    )
