from typing import Annotated

from cli.app.arguments import Everything, PatronId, Serial, StaffName, argument, flag
from cli.app.options import reads
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.client.session import Podium
from ledger.reports import paper, people


@reads("staff list")
def list_staff(podium: Podium) -> Reply:
    """List the staff."""
    return listing(podium, people.staff_list)


@reads("staff show dan")
def show_staff(podium: Podium, name: StaffName) -> Reply:
    """Show one of the staff: what they may do, and their record."""
    return listing(podium, lambda clerk: people.person_view(clerk, name))


@reads("patron list", "patron list arta")
def list_patrons(
    podium: Podium,
    search: Annotated[str | None, argument("TEXT", "Only those whose id or name has this.")] = None,
    excluded: Annotated[bool, flag("--excluded", "Only the excluded.")] = False,
) -> Reply:
    """List or find patrons."""
    return listing(podium, lambda clerk: people.patron_list(clerk, search, excluded=excluded))


@reads("patron show P1")
def show_patron(podium: Podium, patron: PatronId) -> Reply:
    """Show a patron: credit, markers, and where they sit."""
    return listing(podium, lambda clerk: people.patron_view(clerk, patron))


@reads("marker list")
def list_markers(podium: Podium, everything: Everything = False) -> Reply:
    """List the markers that are owed, in the pit and at the cage."""
    return listing(podium, lambda clerk: paper.markers_report(clerk, everything=everything))


@reads("marker show 3")
def show_marker(podium: Podium, serial: Serial) -> Reply:
    """Show a marker, from its issue on."""
    return listing(podium, lambda clerk: paper.marker_view(clerk, serial))


@reads("settings show")
def show_settings(podium: Podium) -> Reply:
    """Show the casino's settings."""
    return listing(podium, people.settings_view)
