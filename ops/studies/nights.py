"""Honest nights that are awkward: each looks a little like a theft."""

from collections.abc import Callable, Iterator

from engine.blackjack.settlement import Game
from engine.commands.casino import ChangeSettings
from engine.commands.markers import IssueMarker, TransferMarkers
from engine.commands.ratings import Rate
from engine.commands.recounts import RecountTray
from engine.commands.seating import Leave, Seat
from engine.commands.tables import ChangeLimits
from ledger.simulation.crew import CHIPS, EURO
from ledger.simulation.dealing import LiveShoe
from ledger.simulation.punters import Punter
from ops.studies.scene import FLOAT, Scene


def _fair_rounds(scene: Scene, bet: int, rounds: int, *, with_cards: bool = True) -> Iterator[str]:
    """The player buys more chips whenever they run low."""
    shoe = LiveShoe(Game(scene.table.plan.rules, EURO, CHIPS[0]), scene.table.luck)
    for _ in range(rounds):
        if scene.chips < 400 * bet:
            scene.buy_in(5 * bet)
        words, round = shoe.deal({scene.seat: Punter(100 * bet)}, 100 * bet)
        yield " ".join(words) if with_cards else f"#={bet} #.net={EURO.word(round.net[scene.seat])}"
        if scene.table.tray < 1_000_000:
            scene.table.slip("fill", ((50_000, 20),))


def _a_raised_limit(scene: Scene) -> None:
    scene.key(ChangeLimits(scene.name, maximum=100_000), "bob")
    scene.play(_fair_rounds(scene, 1_000, 20), real=True)
    scene.leave()


def _a_boss_at_the_keys(scene: Scene) -> None:
    scene.play(_fair_rounds(scene, 200, 60), "bob", real=True)
    scene.leave()


def _by_result(scene: Scene) -> None:
    scene.play(_fair_rounds(scene, 100, 300, with_cards=False), real=True)
    scene.leave()


def _a_marker_at_roulette(scene: Scene) -> None:
    patron = scene.crew.register(500_000)
    scene.open_another(game="roulette")
    scene.key(Seat("X1", 1, patron), "bob")
    scene.key(IssueMarker("X1", patron, 200_000), "bob", scene.crew.resting[0])
    scene.key(Rate("X1", 1, 10_000), "bob")
    scene.key(Leave("X1", 1, 0), "bob")
    scene.key(TransferMarkers(patron), "bob", "cara")
    scene.close_another(FLOAT)


def _a_miscount(by: int, scene: Scene) -> None:
    scene.take(by)
    scene.table.spot_count()
    scene.take(-by)


def _a_recount(scene: Scene) -> None:
    _a_miscount(50, scene)
    scene.key(RecountTray(scene.name, scene.table.count(), "Two chips were missed"))


NIGHTS: dict[str, Callable[[Scene], None]] = {
    "nothing unusual": lambda scene: None,
    "20 bets of 1,000 under a raised limit": _a_raised_limit,
    "a boss keys 60 bets of 200": _a_boss_at_the_keys,
    "300 bets of 100 are keyed by result": _by_result,
    "a marker at roulette": _a_marker_at_roulette,
    "a recount of 50": _a_recount,
    "a spot count is out by one chip of 100": lambda scene: _a_miscount(100, scene),
    "the threshold is tightened to 500": lambda scene: scene.key(ChangeSettings({"manager_above": 50_000}), "mia"),
}
