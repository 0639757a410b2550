import re
from decimal import Decimal
from typing import Annotated, Literal

from cli.app.arguments import Denominations, number, option
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.showing import listing
from cli.app.verbs import verb
from cli.client.session import Session
from engine.commands.casino import ChangeSettings
from engine.refusal import Facts, Refusal, quoted
from engine.streams.casino import GameTerms
from ledger.reports.settings import ShowSettings


@verb("settings show")
def show(session: Session) -> Reply:
    """Show the casino's settings."""
    return listing(session, ShowSettings())


@verb(
    "settings set --large-cash 2000 --large-cash-when at-least --as mia",
    "settings set --game roulette --pace 38 --edge 2.7 --as mia",
    takes=SIGNED,
)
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
    alert_result: Annotated[
        str | None, option("--alert-result", "AMOUNT", "A visit's win or loss that raises an alert.")
    ] = None,
    alert_shortage: Annotated[
        str | None, option("--alert-shortage", "AMOUNT", "A shortage at a count that raises an alert.")
    ] = None,
    wait_minutes: Annotated[int | None, number("--wait-minutes", "N", "How long a slip or a flag may wait.")] = None,
    break_minutes: Annotated[int | None, number("--break-minutes", "N", "How long a dealer may deal.")] = None,
    comp_percent: Annotated[
        int | None, number("--comp-percent", "N", "Comps, as a share of theoretical win.", 0)
    ] = None,
    pin_tries: Annotated[int | None, number("--pin-tries", "N", "Wrong PINs that lock a name.")] = None,
    lock_minutes: Annotated[int | None, number("--lock-minutes", "N", "How long a lock-out lasts.")] = None,
    login_minutes: Annotated[int | None, number("--login-minutes", "N", "How long a login lasts.")] = None,
    minimum_age: Annotated[int | None, number("--minimum-age", "N", "Nobody younger can be registered.")] = None,
    typo_seconds: Annotated[int | None, number("--typo-seconds", "N", "How long a keyer may undo alone.", 0)] = None,
    tolerance: Annotated[
        str | None, option("--tolerance", "AMOUNT", "A variance up to this needs no explanation.")
    ] = None,
    controls: Annotated[
        Literal["usual", "strict"] | None,
        option("--controls", "usual|strict", "Strict is the default. Each report says if it is not."),
    ] = None,
    writers: Annotated[
        Literal["any", "server"] | None, option("--writers", "any|server", "Whether only the server may record.")
    ] = None,
    accounts: Annotated[
        list[str] | None, option("--account", "NAME=CODE", "Your ledger's code for an account, such as win=4100.")
    ] = None,
    game: Annotated[str | None, option("--game", "NAME", "The game that --pace and --edge are for.")] = None,
    pace: Annotated[int | None, number("--pace", "N", "Its rounds an hour, for ratings by eye.")] = None,
    edge: Annotated[str | None, option("--edge", "PERCENT", "Its house edge, such as 2.7.")] = None,
) -> Reply:
    """Change the casino's settings. For a manager."""
    given: dict[str, int | str | tuple[int, ...] | None] = {
        "chips": None if chips is None else session.currency.parse_list(chips),
        "manager_above": session.maybe_amount(manager_above),
        "large_cash": session.maybe_amount(large_cash),
        "large_cash_when": large_cash_when,
        "large_win": session.maybe_amount(large_win),
        "low_tray_percent": low_tray_percent,
        "alert_result": session.maybe_amount(alert_result),
        "alert_shortage": session.maybe_amount(alert_shortage),
        "wait_minutes": wait_minutes,
        "break_minutes": break_minutes,
        "comp_percent": comp_percent,
        "pin_tries": pin_tries,
        "lock_minutes": lock_minutes,
        "login_minutes": login_minutes,
        "minimum_age": minimum_age,
        "typo_seconds": typo_seconds,
        "tolerance": session.maybe_amount(tolerance),
        "controls": controls,
        "writers": writers,
    }
    if game is None and (pace or edge is not None):
        raise Refusal("usage", "A pace and an edge belong to a game.", Facts("give-terms"))
    terms = None if game is None else GameTerms(game, pace, None if edge is None else _thousandths(edge))
    changes = {name: value for name, value in given.items() if value is not None}
    return Reply.recorded(session.record(ChangeSettings(changes, terms, dict(map(_code, accounts or ())))))


def _code(typed: str) -> tuple[str, str]:
    account, equals, code = typed.partition("=")
    if not equals:
        raise Refusal("usage", f"{quoted(typed)} is not an account and its code. Write it like drop-box=1020.")
    return account, code.strip()


def _thousandths(percent: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3})?%?", percent):
        raise Refusal("bad-setting", f"{quoted(percent)} is not an edge. Give it in percent, like 2.7 or 5.26.")
    return int(Decimal(percent.removesuffix("%")) * 1000)
