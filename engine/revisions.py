"""How the rules of each release differ. An entry is decided for ever under the revision that wrote it.

This is the only place that knows which revision had which rule. A signed-off shift keeps the revision of its sign-off.
"""

from msgspec import Struct
from msgspec.structs import replace


class Revision(Struct, frozen=True, cache_hash=True):
    """Each fact holds today, and did not in some earlier release."""

    number: int

    # Since release 1.1.0
    orders_shifts_by_time: bool = True
    """A shift or a table that is opened late goes where it happened."""
    checks_figures: bool = True
    """Chips and seats are checked as the command is decided, and 12.000 is not taken for twelve."""
    forgives_typos: bool = True
    waives_rules: bool = True
    """A boss's override lets irregular play stand."""
    shuffles_only_discards: bool = True
    """In mid-round."""
    repeats_standing_bets: bool = True
    """In an amendment, `same` leaves out the bets that were replaced."""
    checks_openers: bool = True
    has_concerns: bool = True
    matches_sheets_to_boxes: bool = True
    keeps_slip_signers_from_the_box: bool = True
    asks_why_to_erase: bool = True
    follows_moves: bool = True
    """A player who leaves for another table is known to have gone there."""

    # Since release 1.2.0
    strict_by_default: bool = True
    server_only_once_joined: bool = True
    """The server is the only writer once a terminal that can record has joined it."""
    never_guesses_a_box: bool = True
    dates_the_cage: bool = True
    """What happens to a marker at the cage is booked on its own gaming day, and not with the last shift."""
    holds_riders_to_a_net: bool = True
    stops_barred_bets: bool = True
    carries_known_chips: bool = True
    """A move takes only chips that were seen or logged, and no rating to a table that logs hands."""
    ends_ratings: bool = True
    alerts_on_anyones_cash: bool = True
    refuses_stale_shifts: bool = True
    bounds_payments: bool = True
    follows_visits: bool = True
    """A sitting's totals go to its player's own stream when it ends."""
    reviews_grants: bool = True
    """Only an established auditor vouches for anything."""
    discounts_idle_bets: bool = True
    """Pushes beyond their usual share do not widen a tray's ordinary range, and neither do very large stakes."""
    respells_tables: bool = True
    runs_several_rotations: bool = True
    reports_as_it_stood: bool = True
    """A report uses the thresholds of its own time, and drops an exception whose entry was reversed."""


CURRENT = Revision(3)
_SECOND = replace(
    CURRENT,
    number=2,
    **dict.fromkeys(Revision.__struct_fields__[Revision.__struct_fields__.index("strict_by_default") :], False),
)
_FIRST = Revision(1, **dict.fromkeys(Revision.__struct_fields__[1:], False))

REVISIONS = {each.number: each for each in (_FIRST, _SECOND, CURRENT)}
