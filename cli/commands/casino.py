from typing import Annotated, Literal

from cli.app.arguments import number, option
from cli.app.options import keyed, writes
from cli.app.reply import Reply, keep_the_code
from cli.client import credentials as terminal
from cli.client.session import Podium
from engine.accounting.money import Currency
from engine.commands.casino import ChangeSettings, FoundCasino
from engine.streams.casino import Settings
from ledger.service import founding
from ledger.state.clock import read_clock

_CHIPS = "The denominations: 0.5,1,2.5,5,25,100."


def _denominations(text: str, currency: Currency) -> tuple[int, ...]:
    return tuple(map(currency.parse, text.split(",")))


@keyed(
    'init --casino "Example Casino" --currency EUR --timezone Europe/Tirane --day-starts 06:00 '
    "--chips 0.5,1,2.5,5,25,100,500,1000 --manager mia"
)
def init(
    podium: Podium,
    casino: Annotated[str, option("--casino", "NAME", "The casino's name, for its reports.")],
    currency: Annotated[str, option("--currency", "CODE", "Its ISO 4217 code, such as EUR.")],
    timezone: Annotated[str, option("--timezone", "ZONE", "Such as Europe/Tirane.")],
    chips: Annotated[str, option("--chips", "LIST", _CHIPS)],
    manager: Annotated[str, option("--manager", "NAME", "The first manager, who chooses a PIN now.")],
    day_starts: Annotated[str, option("--day-starts", "HH:MM", "When the gaming day starts.")] = "06:00",
    decimals: Annotated[int | None, number("--decimals", "N", "If not the currency's usual number.", 0, 3)] = None,
) -> Reply:
    """Create the casino's database, with its first manager.

    The currency, the time zone and the start of the gaming day are fixed for good.
    """
    money = founding.currency(currency, decimals)
    settings = Settings.usual(money, _denominations(chips, money))
    podium.doing.actor = manager
    answer = founding.found(
        podium.address,
        FoundCasino(casino, money, timezone, read_clock(day_starts), settings, manager),
        lambda: podium.new_pin(manager, terminal.pin_variable(manager)),
        terminal.name(),
        key=podium.options.key,
        now=podium.now,
    )
    address = podium.ledger.store.backend.address
    return Reply.recorded(
        answer | {"database": address}, f"Database: {address}\n{keep_the_code(answer['recovery_code'])}"
    )


@writes("settings set --large-cash 2000 --large-cash-when at-least --as mia")
def change(
    podium: Podium,
    chips: Annotated[str | None, option("--chips", "LIST", _CHIPS)] = None,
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
) -> Reply:
    """Change the casino's settings. For a manager."""
    given = {
        "chips": None if chips is None else _denominations(chips, podium.casino.currency),
        "manager_above": podium.maybe_amount(manager_above),
        "large_cash": podium.maybe_amount(large_cash),
        "large_cash_when": large_cash_when,
        "large_win": podium.maybe_amount(large_win),
        "low_tray_percent": low_tray_percent,
        "comp_percent": comp_percent,
        "pin_tries": pin_tries,
        "lock_minutes": lock_minutes,
        "login_minutes": login_minutes,
    }
    return Reply.recorded(
        podium.record(ChangeSettings({name: value for name, value in given.items() if value is not None}))
    )
