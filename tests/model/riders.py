"""A box of 20 with 10 behind it, 5 for the dealer and a coupon of 25, worked out by hand."""

from decimal import Decimal

from tests.model import tables
from tests.model.play import amounts
from tests.model.players import stop_the_barred
from tests.model.walk import Skip
from tests.model.world import Round

# The words after the bets. Then what the tray pays the box, the bet behind, the dealer's bet and the coupon; what goes
# into the toke box; and whether the coupon drops.
ROUNDS = [
    ("T 7 T stand T", 20, 10, 5, 25, 10, True),
    ("T T 8 stand 9", -20, -10, -5, 0, 0, True),
    ("T 9 9 stand T", 0, 0, 0, 0, 0, False),
    ("A 9 K", 30, 15, Decimal("7.5"), 25, Decimal("12.5"), True),
    ("6 5 5 double 9 T 8", 40, 20, 5, 25, 10, True),
    ("6 T 5 double decline 2 T", -40, -10, -5, 0, 0, True),
    ("8 6 8 split follow T hit 9 3 stand T T", 0, 0, -5, 0, 0, True),
    ("double-win", 40, 20, 5, 25, 10, True),
]


def _happens(opening, round, seat, outcome, sign):
    _, box, behind, toke, coupon, toked, drops = outcome
    paid = sign * (box + behind + toke + coupon)
    opening.really(tray=-paid)
    opening.told(opening.stretch, tray=-paid)
    opening.keyed.update(win=-paid, tokes=sign * toked, coupon_wins=sign * coupon)
    opening.coupons += sign * 25 * drops
    opening.sitting(opening.seats[seat]).position += sign * (box + coupon + toke - toked)
    round.due = {seat: box, f"{seat}.behind": behind, f"{seat}.toke": toke, f"{seat}.match": coupon}


def round_with_riders(walk):
    opening = walk.table(lambda each: each.logged[-1] and not (each.virtual or each.running) and each.seats)
    if opening.next_round in opening.taken_back:
        raise Skip
    seat, outcome = walk.pick(opening.seats), walk.pick(ROUNDS)
    stop_the_barred(walk, opening, [seat])
    bets = f"{seat}=20 {seat}.behind=10 {seat}.toke=5 {seat}.match=25"
    round = Round(opening.next_round, {seat: 20}, [], settled=True, has_riders=True)
    answer = walk.do("riders", f"play {opening.name} {bets} {outcome[0]}")
    opening.rounds.append(round)
    _happens(opening, round, seat, outcome, +1)
    assert amounts(answer["net"]) == round.due
    match walk.pick(("void", "amend", "stands")):
        case "void":
            walk.correct("void riders", opening, f"void {opening.name} --round {round.number}", moves=0)
            _happens(opening, round, seat, outcome, -1)
            round.void = True
        case "amend":
            real = walk.pick(each for each in ROUNDS if each != outcome)
            walk.correct(
                "amend riders", opening, f"amend {opening.name} --round {round.number} {bets} {real[0]}", moves=0
            )
            _happens(opening, round, seat, outcome, -1)
            _happens(opening, round, seat, real, +1)
        case _:
            tables.spot_count(walk, opening)
    walk.do("leave from behind", f"leave {opening.name} {seat}.behind")
