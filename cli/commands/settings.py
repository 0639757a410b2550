from typing import Annotated, Literal

from cli.app.arguments import Denominations, number, option
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render.layouts import people
from engine.commands.casino import ChangeSettings
from ledger.api import queries as q


@verb("settings show")
def show(session: Session) -> Reply:
    """Show the casino's settings."""
    return listing(session, q.ShowSettings(), people.settings_view)


@verb("settings set --large-cash 2000 --large-cash-when at-least --as mia", takes=SIGNED)
def change(
    session: Session,
    chips: Annotated[str | None, Denominations] = None,
    manager_above: Annotated[
        str | None, option("--manager-above", "AMOUNT", "A larger correction needs a manager.")
    ] = None,
    large_cash: Annotated[str | None, option("--large-cash", "AMOUNT", "A day's cash in that raises an alert.")] = None,
    large_cash_when: Annotated[
        Literal["more-than", "at-least"] | None,
        option("--large-cash-when", "more-than|at-least", "How it is compared."),
    ] = None,
    large_win: Annotated[
        str | None, option("--large-win", "AMOUNT", "A win this big with no buy-in is an exception.")
    ] = None,
    low_tray_percent: Annotated[
        int | None, number("--low-tray-percent", "N", "Warn below this share of the opener.", 0)
    ] = None,
    comp_percent: Annotated[
        int | None, number("--comp-percent", "N", "Comps, as a share of theoretical win.", 0)
    ] = None,
    pin_tries: Annotated[int | None, number("--pin-tries", "N", "Wrong PINs that lock a name.")] = None,
    lock_minutes: Annotated[int | None, number("--lock-minutes", "N", "How long a lock-out lasts.")] = None,
    login_minutes: Annotated[int | None, number("--login-minutes", "N", "How long a login lasts.")] = None,
    typo_seconds: Annotated[int | None, number("--typo-seconds", "N", "How long a keyer may undo alone.", 0)] = None,
) -> Reply:
    """Change the casino's settings. For a manager."""
    given = {
        "chips": None if chips is None else session.currency.parse_list(chips),
        "manager_above": session.maybe_amount(manager_above),
        "large_cash": session.maybe_amount(large_cash),
        "large_cash_when": large_cash_when,
        "large_win": session.maybe_amount(large_win),
        "low_tray_percent": low_tray_percent,
        "comp_percent": comp_percent,
        "pin_tries": pin_tries,
        "lock_minutes": lock_minutes,
        "login_minutes": login_minutes,
        "typo_seconds": typo_seconds,
    }
    return Reply.recorded(
        session.record(ChangeSettings({name: value for name, value in given.items() if value is not None}))
    )
