from typing import Annotated

from rich.console import Group

from cli.app.arguments import Everything, Serial, ShiftName, ShiftOption, TableName, number, option
from cli.app.options import reads
from cli.app.reply import Reply, felt_picture
from cli.app.showing import listing, stacked
from cli.client.session import Podium
from ledger.reports import floor, paper


@reads("status")
def status(podium: Podium) -> Reply:
    """The whole floor at a glance: open tables, and what needs attention."""
    return listing(podium, floor.floor_status)


@reads("table show BJ1", "table show BJ1 --at 23:40", "table show BJ1 --at 812")
def show_table(
    podium: Podium,
    table: TableName,
    at: Annotated[str | None, option("--at", "POSITION|TIME", "Rebuild the table as it was then.")] = None,
) -> Reply:
    """Draw a table: its felt, its players and what is awaited. Now, or at any past moment."""
    with podium.clerk() as clerk:
        view = floor.table_view(clerk, table, at)
    data = view.json()
    felt = felt_picture(data if data["status"] == "open" and data["log"] == "hands" else data | {"prompt": ""})
    return Reply(
        data, picture=lambda width: Group(stacked(view.sections, width, training=view.training), "", felt(width))
    )


@reads("table list")
def list_tables(podium: Podium) -> Reply:
    """List every table, open or closed."""
    return listing(podium, floor.table_list)


@reads("table counts BJ1")
def list_counts(podium: Podium, table: TableName, shift: ShiftOption = None) -> Reply:
    """List a table's counts, with the variance between each and the one before."""
    return listing(podium, lambda clerk: floor.count_list(clerk, table, shift))


@reads("shift list --days 31")
def list_shifts(podium: Podium, days: Annotated[int, number("--days", "N", "How many gaming days back.")] = 7) -> Reply:
    """List the latest shifts."""
    return listing(podium, lambda clerk: floor.shift_list(clerk, days))


@reads("shift show swing")
def show_shift(podium: Podium, shift: ShiftName = None) -> Reply:
    """Show a shift and its tables. Default: the newest. For the money, see `report shift`."""
    return listing(podium, lambda clerk: floor.shift_view(clerk, shift))


@reads("slip list")
def list_slips(podium: Podium, everything: Everything = False) -> Reply:
    """List the slips that wait, and for whom."""
    return listing(podium, lambda clerk: paper.slip_list(clerk, everything=everything))


@reads("slip show 7")
def show_slip(podium: Podium, serial: Serial) -> Reply:
    """Show a slip, with who signed it and when."""
    return listing(podium, lambda clerk: paper.slip_view(clerk, serial))
