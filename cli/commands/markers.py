from typing import Annotated, Literal

from cli.app.arguments import Amount, PatronOption, TableName, number, option
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from engine.commands.markers import IssueMarker, RepayMarker, SettleMarkers, TransferMarkers

OneMarker = Annotated[int | None, number("--serial", "SERIAL", "Only this marker. Default: the oldest first.")]


@writes("marker issue BJ1 --patron P1 --amount 1000 --sign dan --as bob", late=True)
def issue(podium: Podium, table: TableName, patron: PatronOption, amount: Amount) -> Reply:
    """Give a patron chips on credit, within their limit across all tables. A boss and the dealer sign."""
    return Reply.recorded(podium.record(IssueMarker(table, patron, podium.amount(amount))))


@writes("marker repay BJ1 --patron P1 --amount 500 --in chips --sign dan --as bob", late=True)
def repay(
    podium: Podium,
    table: TableName,
    patron: PatronOption,
    amount: Amount,
    paid_in: Annotated[
        Literal["chips", "cash"], option("--in", "chips|cash", "Chips go to the tray, cash to the box.")
    ],
    serial: OneMarker = None,
) -> Reply:
    """A patron repays markers, or part of one, at any table. A boss and the dealer sign."""
    return Reply.recorded(podium.record(RepayMarker(table, patron, podium.amount(amount), paid_in, serial)))


@writes("marker transfer --patron P1 --sign cara --as bob", late=True)
def transfer(podium: Podium, patron: PatronOption, serial: OneMarker = None) -> Reply:
    """Send what a patron still owes from the pit to the cage. A boss and a cashier sign."""
    return Reply.recorded(podium.record(TransferMarkers(patron, serial)))


@writes("marker settle --patron P1 --amount 2000 --as cara", late=True)
def settle(
    podium: Podium,
    patron: PatronOption,
    amount: Annotated[str | None, option("--amount", "AMOUNT", "Default: all that is owed at the cage.")] = None,
    serial: OneMarker = None,
) -> Reply:
    """A patron pays at the cage, which frees their limit. For a cashier."""
    return Reply.recorded(podium.record(SettleMarkers(patron, podium.maybe_amount(amount), serial)))
