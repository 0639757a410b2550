from typing import Annotated

from cli.app.arguments import ChipsOption, Reason, Serial, TableName, option
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from engine.commands.recounts import RecountSlip
from engine.commands.slips import RaiseSlip, SignSlip, VoidSlip

Received = Annotated[
    str | None, option("--received", "CHIPS", "What really came, if not what was sent. For the last signer.")
]


@writes(
    "fill BJ1 --chips 100x100 --sign cara --sign rick --sign dan --as bob",
    "fill BJ1 --chips 25x200 --as bob",
    late=True,
)
def fill(podium: Podium, table: TableName, chips: ChipsOption, received: Received = None) -> Reply:
    """Chips from the cage to a tray.

    Boss, cashier, runner and dealer sign, in that order: all now, or one by one with `slip sign`.
    """
    return Reply.recorded(podium.record(RaiseSlip("fill", table, podium.chips(chips), podium.maybe_chips(received))))


@writes("credit BJ1 --chips 500x4 --sign dan --sign rick --sign cara --as bob", late=True)
def credit(podium: Podium, table: TableName, chips: ChipsOption, received: Received = None) -> Reply:
    """Chips from a tray to the cage.

    Boss, dealer, runner and cashier sign, in that order: all now, or one by one with `slip sign`.
    """
    return Reply.recorded(podium.record(RaiseSlip("credit", table, podium.chips(chips), podium.maybe_chips(received))))


@writes("slip sign 7 --as cara", "slip sign 7 --received 25x180 --as dan", late=True)
def sign(podium: Podium, serial: Serial, received: Received = None) -> Reply:
    """Sign a slip that waits for you. If the chips came short, say what came with --received."""
    return Reply.recorded(podium.record(SignSlip(serial, podium.maybe_chips(received))))


@writes('slip void 7 --reason "Wrong table" --sign mia --as cara', late=True)
def void(podium: Podium, serial: Serial, reason: Reason) -> Reply:
    """Cancel an unfinished slip, and send its chips back. A cashier and someone not on the slip sign."""
    return Reply.recorded(podium.record(VoidSlip(serial, reason)))


@writes('slip recount 7 --received 25x180 --reason "Keyed 18 for 180" --sign dan --as bob')
def recount(
    podium: Podium,
    serial: Serial,
    received: Annotated[str, option("--received", "CHIPS", "What really came.")],
    reason: Reason,
) -> Reply:
    """Mend what a finished slip's receiver signed for, until the day is signed off.

    A boss signs, with a dealer for a fill or a cashier for a credit, and a manager if it is large or past a count.
    """
    return Reply.recorded(podium.record(RecountSlip(serial, podium.chips(received), reason)))
