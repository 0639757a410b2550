from typing import Annotated

from cli.app.arguments import Denominations, number, option
from cli.app.options import KEYED
from cli.app.reply import Reply, keep_the_code
from cli.app.verbs import verb
from cli.client import heads
from cli.client.credentials import pin_variable
from cli.client.session import Session
from engine.commands.casino import FoundCasino
from engine.money import Currency
from engine.streams.casino import Settings
from engine.times import read_clock
from ledger.service import founding


@verb(
    'init --casino "Example Casino" --currency EUR --timezone Europe/Tirane --day-starts 06:00 '
    "--chips 0.5,1,2.5,5,25,100,500,1000 --manager mia",
    takes=KEYED,
)
def init(
    session: Session,
    casino: Annotated[str, option("--casino", "NAME", "The casino's name, for its reports.")],
    currency: Annotated[str, option("--currency", "CODE", "Its ISO 4217 code, such as EUR.")],
    timezone: Annotated[str, option("--timezone", "ZONE", "Such as Europe/Tirane.")],
    chips: Annotated[str, Denominations],
    manager: Annotated[str, option("--manager", "NAME", "The first manager, who chooses a PIN now.")],
    day_starts: Annotated[str, option("--day-starts", "HH:MM", "When the gaming day starts.")] = "06:00",
    decimals: Annotated[int | None, number("--decimals", "N", "If not the currency's usual number.", 0, 3)] = None,
) -> Reply:
    """Create the casino's database, with its first manager.

    The currency, the time zone and the start of the gaming day are fixed for good.
    """
    money = founding.currency(currency, decimals)
    settings = Settings.usual(money, money.parse_list(chips))
    command = FoundCasino(casino, money, timezone, read_clock(day_starts), settings, manager)
    session.doing.actor = manager
    founding.check(command, session.address)
    pin = session.new_pin(manager, pin_variable(manager))
    session.resume(command, [manager])
    receipt = founding.found(
        session.address,
        command,
        pin,
        session.terminal,
        key=session.options.key,
        resumes=session.doing.resumes,
        now=session.now,
    )
    session.doing.recorded = receipt.position
    address = session.client.address
    heads.forget(session.client)
    then = [f"Database: {address}", *_chosen(money, settings), keep_the_code(receipt.recovery_code)]
    return Reply.recorded(receipt, "\n".join(then), database=address, decimals=money.digits)


def _chosen(money: Currency, settings: Settings) -> list[str]:
    return [
        f"Amounts have {money.digits} decimals, for good. For another number, start again with --decimals.",
        f"Check that these suit {money.code}. `pitbook settings set` changes them:",
        f"  --large-cash {money.word(settings.large_cash)}     a day's cash in above this raises an alert",
        f"  --manager-above {money.word(settings.manager_above)}   a larger correction needs a manager",
        f"  --large-win {money.word(settings.large_win)}       a win this big with no buy-in is an exception",
    ]
