"""The felt in the terminal: each hand with its total, stake and result, and what is awaited."""

import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from string import ascii_lowercase

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from cli.render.lines import trimmed
from engine.cards import face
from engine.text import harmless
from ledger.api.results.felt import Extra, Felt, Nets, RoundFelt, ShownDealer, ShownHand, WhoseTurn
from ledger.reports.replay import Replay

HEADINGS = ("  Seat", "Player", "Cards", "Total", "Stake", "Result", "Net")
_RIGHT = ("Stake", "Net")
_RESULTS = {"dealer-bust": "win", "dealer-blackjack": "lose", "even-money": "even money"}


def cards(shown: Sequence[str], *, letters: bool) -> Text:
    return Text(" ").join(
        Text(card if letters else face(card), "bold red" if card[1:] in ("H", "D") else "bold") for card in shown
    )


def gain(net: Decimal | None) -> Text:
    if net is None:
        return Text()
    return Text(f"{net:+,}" if net else f"{net:,}", "green" if net > 0 else "red" if net else "")


def short_name(player: str | None, table: str) -> str:
    """A guest's name has the table where they first sat, which goes without saying unless they have moved."""
    return harmless((player or "").replace(f"guest {table}-", "guest "))


def total(hand: ShownHand) -> str:
    return f"{'soft ' if hand.soft and hand.total < 21 else ''}{hand.total or ''}"


def ending(dealer: ShownDealer) -> str:
    return "bust" if dealer.total > 21 else "blackjack" if (dealer.total, len(dealer.cards)) == (21, 2) else ""


def seat_nets(label: str, nets: Nets) -> Text:
    return Text(f"{label}: ") + Text(", ").join(Text(f"seat {seat} ") + gain(net) for seat, net in nets.items())


def draw_felt(felt: Felt, *, letters: bool = False) -> RenderableType:
    below = []
    if felt.net and not felt.void and any(box.extras or len(box.hands) > 1 for box in felt.boxes):
        below.append(seat_nets("Net", felt.net))
    if felt.prompt:
        below.append(Text(felt.prompt, "bold cyan"))
    for line in below:
        line.no_wrap, line.overflow = True, "ignore"
    return Group(draw_round(felt, felt, letters=letters), *below)


def draw_round(round: Felt | Replay, felt: RoundFelt, *, letters: bool) -> RenderableType:
    state = "void" if round.void else "settled" if round.settled else "running" if felt.boxes else "not begun"
    title = Text.assemble((f"{round.table} round {round.round}", "bold"), f", {state}", no_wrap=True, overflow="ignore")
    if not felt.boxes:
        return title
    table = Table(box=None, padding=(0, 2, 0, 0), header_style="dim")
    for heading in HEADINGS:
        table.add_column(heading, justify="right" if heading in _RIGHT else "left", no_wrap=True)
    for row in _rows(felt, round.table, letters):
        table.add_row(*row)
    return Group(title, Unsqueezed(table))


def _rows(felt: RoundFelt, table: str, letters: bool) -> Iterator[list[Text]]:
    dealer, none, indent = felt.dealer, Text(), Text("  ")
    shown = cards([*dealer.cards, *(["?"] if dealer.hole_card else [])], letters=letters)
    name, points = Text(short_name(dealer.name, table)), Text(str(dealer.total or ""))
    yield [indent + "Dealer", name, shown, points, none, Text(ending(dealer)), none]
    for box in felt.boxes:
        for number, hand in enumerate(box.hands, 1):
            mark = Text.assemble(("> ", "bold cyan")) if felt.turn == WhoseTurn(box.seat, number) else indent
            yield [
                mark + str(box.seat) + (ascii_lowercase[(number - 1) % 26] if len(box.hands) > 1 else ""),
                Text(short_name(box.player, table) if number == 1 else ""),
                cards(hand.cards, letters=letters),
                Text(total(hand)),
                *_money(hand),
            ]
        for extra in box.extras:
            yield [none, Text(short_name(extra.player, table)), Text(extra.bet, "italic"), none, *_money(extra)]
        if box.paid is not None:
            yield [none, none, Text("really got", "italic"), none, none, Text("MISPAID", "bold yellow"), gain(box.paid)]


def _money(bet: ShownHand | Extra) -> list[Text]:
    outcome = bet.outcome or ""
    return [Text(f"{bet.stake:,}"), Text(_RESULTS.get(outcome, outcome)), gain(bet.net)]


class Unsqueezed:
    """A table at its full width however narrow the window, so that no amount is cut, and with no spaces at the end."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for line in console.render_lines(self.table, options.update(width=sys.maxsize), pad=False):
            yield from (*trimmed(line), Segment.line())
