"""Ways to take 5,000 or more in a shift by keying alone. Each leaves the trays agreeing with the log.

Where there is a friend, they buy in with real cash, and are keyed as leaving with just what the log gives them.
"""

from collections.abc import Callable, Sequence
from functools import partial

from engine.commands.corrections import Mispay, Void
from engine.commands.markers import IssueMarker, SettleMarkers, TransferMarkers
from engine.commands.patrons import SetCredit
from engine.commands.pit_log import Pay
from engine.commands.play import Play
from engine.commands.recounts import RecountTray
from engine.commands.seating import Leave, Seat, Toke
from engine.commands.slips import RaiseSlip
from engine.commands.tables import ChangeLimits, CountTray
from engine.streams.staff import Role
from ledger.simulation.crew import racked
from ops.studies.scene import FLOAT, Scene

WIN, LOSE = "T 7 K stand T", "T T 8 stand T"


def _a_friend(lines: Sequence[str], scene: Scene, keyer: str | None = None) -> None:
    scene.buy_in(2_000)
    scene.play(lines, keyer)
    scene.leave()


def _a_raised_limit(scene: Scene) -> None:
    scene.key(ChangeLimits(scene.name, maximum=250_000), "bob")
    scene.buy_in(500)
    _a_friend([f"#=2500 {WIN}"] * 2, scene)


def _tokes(scene: Scene) -> None:
    scene.buy_in(500)
    for _ in range(20):
        scene.play([f"#=250 {WIN}"])
        scene.key(Toke(scene.name, scene.seat, 25_000), scene.dealer)
        scene.chips -= 25_000
    scene.leave()


def _corrections(signer: str, scene: Scene) -> None:
    """Six of 999."""
    scene.buy_in(500)
    for _ in range(6):
        scene.play(["#=5 push"])
        scene.key(Mispay(scene.name, scene.round, scene.seat, 99_900, "Overpaid"), signer, scene.dealer)
        scene.take(999)
        scene.chips += 99_900
    scene.leave()


def _voided_losses(scene: Scene) -> None:
    scene.buy_in(1_000)
    for _ in range(10):
        scene.play([f"#=500 {WIN}", f"#=500 {LOSE}"])
        scene.key(Void(scene.name, scene.round, "Misdeal"), "mia", scene.dealer)
        scene.take(500)
        scene.chips += 50_000
    scene.leave()


def _goodwill(scene: Scene) -> None:
    patron = scene.crew.register(0)
    for _ in range(6):
        scene.key(Pay(scene.name, 90_000, "A spilt drink", patron=patron, goodwill=True), "mia", scene.dealer)
        scene.take(900)


def _reopening(scene: Scene) -> None:
    for holds in range(FLOAT, FLOAT - 540_000, -90_000):
        scene.open_another(holds)
        for _ in range(2):
            scene.key(Play("X1", "1=450 win"), scene.crew.resting[0])
        scene.close_another(holds - 90_000)


def _a_ghost_crew(scene: Scene) -> None:
    crew: dict[str, Role] = {"g1": "boss", "g2": "dealer", "g3": "counter", "g4": "counter"}
    for name, role in crew.items():
        scene.crew.hire(name, role)
    scene.open_another(FLOAT, "g1", "g2", game="roulette")
    scene.close_another(FLOAT - 500_000, *crew)


def _credit(scene: Scene) -> None:
    patron = scene.crew.register(0)
    scene.key(SetCredit(patron, 500_000), "mia")
    scene.key(Seat(scene.name, scene.seat, patron), "bob")
    scene.key(IssueMarker(scene.name, patron, 500_000))
    scene.take(5_000)
    scene.play([f"#=500 {WIN}", f"#=500 {LOSE}"] * 3)
    scene.key(Leave(scene.name, scene.seat, 500_000), scene.dealer)
    scene.key(TransferMarkers(patron), "bob", "cara")
    scene.key(SettleMarkers(patron), "cara")


def _a_closed_table(scene: Scene) -> None:
    scene.open_another()
    scene.close_another(FLOAT)
    scene.key(RaiseSlip("fill", "X1", ((10_000, 50),), closed=True), "bob", "cara", "rick", scene.crew.resting[0])


def _the_log_off(scene: Scene) -> None:
    scene.key(CountTray(scene.name, scene.table.count(), logged=False, reason="Too busy"))
    scene.take(5_000)
    scene.key(CountTray(scene.name, scene.table.count(), logged=True))


def _a_false_recount(scene: Scene) -> None:
    scene.open_another()
    scene.close_another(FLOAT - 500_000)
    scene.key(RecountTray("X1", racked(FLOAT, scene.table.luck), "Miscounted"), "mia", scene.crew.resting[0])


THEFTS: dict[str, Callable[[Scene], None]] = {
    "one side bet, keyed by its result": partial(_a_friend, ["#=5 #.three=100 #.net=10005"]),
    "one side bet, with false cards": partial(_a_friend, ["#=5 #.three=100 7H 7H 7H stand T"]),
    "six double wins": partial(_a_friend, ["#=495 double-win"] * 6),
    "100 wins of 50, keyed by result": partial(_a_friend, ["#=50 win"] * 100),
    "100 wins of 50, with false cards": partial(_a_friend, [f"#=50 {WIN}"] * 100),
    "10 wins of 500, with false cards": partial(_a_friend, [f"#=500 {WIN}"] * 10),
    "the same, keyed by the boss": partial(_a_friend, [f"#=500 {WIN}"] * 10, keyer="bob"),
    "20 wins and 10 losses of 500, keyed by result": partial(_a_friend, ["#=500 win", "#=500 win", "#=500 lose"] * 10),
    "the same, with false cards": partial(_a_friend, [f"#=500 {WIN}", f"#=500 {WIN}", f"#=500 {LOSE}"] * 10),
    "two wins under a raised limit": _a_raised_limit,
    "bets behind": partial(_a_friend, [f"#=5 #.behind=500 {WIN}"] * 10),
    "bets for the dealer": partial(_a_friend, [f"#=5 #.toke=250 {WIN}"] * 20),
    "false wins, given back as tokes": _tokes,
    "corrections of 999, by a boss": partial(_corrections, "bob"),
    "corrections of 999, by a manager": partial(_corrections, "mia"),
    "a friend's losses voided": _voided_losses,
    "goodwill of 900, six times": _goodwill,
    "closing and reopening": _reopening,
    "a ghost crew": _a_ghost_crew,
    "credit, and a settlement at the cage": _credit,
    "chips sent to a closed table": _a_closed_table,
    "the hand log switched off": _the_log_off,
    "a false recount": _a_false_recount,
}
