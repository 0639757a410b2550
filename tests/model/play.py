"""Rounds on live and virtual shoes, and their corrections."""

from decimal import Decimal

from tests.model.players import SEATS, stop_the_barred
from tests.model.rounds import joined, paid_so_far, script, spelled
from tests.model.walk import MANAGER_ABOVE, Skip
from tests.model.world import Call, Round


def amounts(shown):
    return {int(seat) if seat.isdigit() else seat: Decimal(net) for seat, net in shown.items()}


def _bets(walk, seats=SEATS):
    chosen = sorted(walk.rng.sample(seats, walk.pick((1, 2))))
    return {seat: walk.pick((5, 10, 25, 25, 50, 100, 400, 800)) for seat in chosen}


def _pays(opening, round, stretch, gains):
    """As keyed. Whether the chips really moved is the caller's to say."""
    opening.told(stretch, tray=-sum(gains.values()))
    opening.keyed["win"] -= sum(gains.values())
    for seat, gain in gains.items():
        opening.sitting(round.players.get(seat)).position += gain


def _begin(walk, opening, bets, parts):
    round = Round(opening.next_round, bets, parts, due=dict.fromkeys(bets, 0))
    guests = {seat: walk.world.guest() for seat in bets if seat not in opening.seats}
    for seat, guest in guests.items():
        opening.sit(seat, guest)
    round.players = {seat: opening.seats[seat] for seat in bets}
    opening.rounds.append(round)
    opening.undoable = 0
    return round, guests


def _key(walk, kind, opening, round, words):
    line, (least, most) = f"play {opening.name} {words}", opening.limits
    if not round.calls and not all(least <= bet <= most for bet in round.bets.values()):
        if "--override" not in line:
            walk.refused("outside-limits", line)
        line += " --override"
        walk.done["override"] += 1
    return walk.do(kind, line)


def _called(opening, round, call, answer, settled):
    round.calls.append(call)
    round.due = {seat: due + call.paid[seat] for seat, due in round.due.items()}
    round.settled = settled
    opening.undoable += 1
    _pays(opening, round, call.stretch, call.paid)
    assert (answer["round"], answer["settled"]) == (round.number, settled)
    assert not settled or amounts(answer["net"]) == round.due


def play(walk, opening=None):
    opening = opening or walk.table()
    if not opening.logged[-1]:
        walk.refused("no-hand-log", f"play {opening.name} 1=25")
        opening.really(tray=walk.pick((-200, -25, 50, 400)))
        return
    round, guests = opening.running, {}
    if not round:
        bets = _bets(walk)
        stop_the_barred(walk, opening, bets)
        round, guests = _begin(
            walk, opening, bets, [(spelled(bets), {})] if opening.virtual else script(walk.rng, bets)
        )
    call = (_virtual if opening.virtual else _live)(walk, opening, round, guests)
    opening.really(tray=-sum(call.paid.values()))


def _live(walk, opening, round, guests):
    cut = walk.pick((1, 2, 9, 9))
    parts, round.to_come = round.to_come[:cut], round.to_come[cut:]
    words, paid = joined(parts)
    shuffle = "shuffle " if not round.calls and walk.chance(0.3) else ""
    kind = "part of a round" if round.calls or round.to_come else "whole round"
    answer, call = _key(walk, kind, opening, round, shuffle + words), Call(opening.stretch, paid, parts, guests)
    _called(opening, round, call, answer, settled=not round.to_come)
    return call


def _virtual(walk, opening, round, guests):
    words, shoe = round.to_come[0][0], walk.floor(f"table show {opening.name}")["shoe"]
    answer = _key(walk, "virtual call", opening, round, words)
    dealer, settled = answer["dealer"]["cards"], answer["settled"]
    paid = {
        box["seat"]: paid_so_far(box, round.bets[box["seat"]], dealer, settled) - round.due[box["seat"]]
        for box in answer["boxes"]
    }
    round.to_come = [(walk.pick([*answer["moves"], "stand"]) if answer["awaiting"] == "decision" else "go", {})]
    call = Call(opening.stretch, paid, [(words, {})], guests, dealt=answer["shoe"]["dealt"] != shoe["dealt"])
    _called(opening, round, call, answer, settled)
    walk.done["virtual round"] += settled
    return call


def round_on_paper(walk):
    opening = walk.table(lambda opening: not opening.virtual)
    bets, stretch, at = _bets(walk), opening.stretch, walk.floor.now
    parts = script(walk.rng, bets)
    words, paid = joined(parts)
    opening.really(tray=-sum(paid.values()))

    def key():
        if opening.running or not opening.logged[-1]:
            raise Skip
        stop_the_barred(walk, opening, bets, at)
        round, guests = _begin(walk, opening, bets, [])
        answer = _key(walk, "late round", opening, round, f"{words} --happened {at.isoformat()}")
        _called(opening, round, Call(stretch, paid, parts, guests), answer, settled=True)

    walk.world.papers.append((opening, at, key))


def typo(walk):
    """A call, and at once its undo."""
    opening = walk.table(lambda opening: opening.logged[-1] and not opening.virtual)
    play(walk, opening)
    undo(walk, opening, at_once=True)


def mend_a_stake(walk):
    """In a running round that has paid nothing yet, so that only what is still to come changes."""
    opening = walk.table(lambda opening: opening.running and not opening.virtual)
    round = opening.running
    if round.calls[0].stretch < opening.stretch or any(any(call.paid.values()) for call in round.calls):
        raise Skip
    seat = walk.pick(round.bets)
    stake = walk.pick(each for each in (25, 50, 100) if each != round.bets[seat])
    walk.do("mend a stake", f"amend {opening.name} --round {round.number} --seat {seat} --stake {stake} --override")
    round.to_come = [(words, paid | {seat: paid[seat] * stake / round.bets[seat]}) for words, paid in round.to_come]
    round.bets[seat], opening.undoable = stake, 0


def undo(walk, opening=None, *, at_once=False):
    opening = opening or walk.table(lambda opening: opening.undoable or walk.chance(0.1))
    line, left = f"undo {opening.name}", opening.undoable - 1
    if left < 0:
        raise walk.refused("nothing-to-undo", f"{line} --reason Slip --sign mia")
    round = opening.rounds[-1]
    call = round.calls[-1]
    if call.dealt:
        raise walk.refused("virtual-shoe", f"{line} --reason Slip --sign mia")
    moves = sum(map(abs, call.paid.values()))
    if round.settled or round.number in opening.taken_back:
        opening.taken_back[round.number] = opening.taken_back.get(round.number, 0) + moves
    in_all = opening.taken_back.get(round.number, 0)
    small = max(in_all, sum(map(abs, round.due.values()))) <= MANAGER_ABOVE
    a_ruling = any("--reason" in words for words, _ in call.parts)
    is_a_typo = at_once and small and call.stretch == opening.stretch
    is_a_typo = is_a_typo and not (a_ruling or opening.retyped.get(round.number))
    if round.settled:
        opening.retyped[round.number] = is_a_typo
    if is_a_typo:
        walk.do("typo after a settlement" if round.settled else "typo", line)
    elif round.settled:
        walk.correct("undo a settlement", opening, line, moves=in_all)
    else:
        manager = " --sign mia" if moves and in_all > MANAGER_ABOVE else ""
        walk.do("undo", f"{line} --reason Slip --as {opening.dealer}{manager}" + " --sign bob" * a_ruling)
    round.calls.pop()
    round.to_come, round.settled, opening.undoable = call.parts + round.to_come, False, left
    round.due = {seat: due - call.paid[seat] for seat, due in round.due.items()}
    _pays(opening, round, call.stretch, {seat: -paid for seat, paid in call.paid.items()})
    opening.really(tray=sum(call.paid.values()))
    for seat, guest in call.guests.items():
        sitting = opening.sitting(guest)
        if opening.seats_of(guest) == [seat] and not (sitting.position or sitting.bought):
            opening.vacate([seat])
    if not round.calls:
        opening.rounds.pop()


def _recent(walk, where):
    opening = walk.table()
    return opening, walk.pick(
        round for round in opening.rounds[-4:] if not (round.void or round.has_riders) and where(round)
    )


def _correct(walk, kind, opening, round, line, was, *, now):
    """The chips move `now`, or else the correction tells how they moved when the round was played."""
    gains = {seat: round.paid.get(seat, 0) - was.get(seat, 0) for seat in {*was, *round.paid}}
    past, moves = round.calls[0].stretch < opening.stretch, sum(map(abs, gains.values()))
    as_keyed = {seat: sum(call.paid.get(seat, 0) for call in round.calls) for seat in range(1, 8)}
    moves = max(moves, sum(abs(round.paid.get(seat, 0) - keyed) for seat, keyed in as_keyed.items()))
    verb, _, rest = line.partition(" ")
    line = f"{verb} {opening.name} --round {round.number} {rest}"
    walk.correct(kind, opening, line, moves=moves, past_a_count=past)
    stretch = opening.stretch if now else round.calls[-1].stretch
    _pays(opening, round, stretch, gains)
    # A count that was taken since did not find these chips gone, so there the correction is a lie.
    if stretch == opening.stretch:
        opening.really(tray=-sum(gains.values()))


def amend(walk):
    opening, round = _recent(walk, lambda round: round.settled)
    bets = walk.pick(each for each in [_bets(walk, sorted({*round.bets, 1, 2}))] if each != round.bets)
    words, due = joined(script(walk.rng, bets))
    if opening.virtual:
        raise walk.refused("virtual-shoe", f"amend {opening.name} --round {round.number} {words} --reason No")
    was, round.bets, round.due = round.paid, bets, due
    round.mispaid = {seat: real for seat, real in round.mispaid.items() if due.get(seat, real) != real}
    round.players = opening.seats | {seat: round.players.get(seat) for seat in was}
    _correct(walk, "amend", opening, round, f"amend {words} --override", was, now=False)


def void(walk, opening=None):
    opening, round = (opening, opening.running) if opening else _recent(walk, lambda round: True)
    was, round.void = round.paid, True
    _correct(walk, "void" if round.settled else "void a running round", opening, round, "void", was, now=True)


def mispay(walk):
    opening, round = _recent(walk, lambda round: round.settled)
    seat, was = walk.pick(seat for seat in round.due if seat not in round.mispaid), round.paid
    round.mispaid[seat] = round.due[seat] + walk.pick((-25, 10, 50, 1500))
    _correct(walk, "mispay", opening, round, f"mispay --seat {seat} --net={round.paid[seat]}", was, now=False)


def put_right(walk):
    opening, round, seat = walk.pick(
        (opening, round, seat)
        for opening in walk.world.open_tables
        for round in opening.rounds
        for seat in round.mispaid
        if not round.void
    )
    was = round.paid
    del round.mispaid[seat]
    _correct(walk, "put right", opening, round, f"mispay --seat {seat} --net={round.due[seat]}", was, now=True)


def correct_too_late(walk):
    opening = walk.pick(opening for opening in walk.world.openings if opening.closed and opening.rounds)
    walk.refused("too-late", f"void {opening.name} --round {opening.first_round} --reason Late --sign mia")
