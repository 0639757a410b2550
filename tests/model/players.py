"""Seats, cash, tokes, markers and exclusion, and the reversing of what was mis-keyed."""

from collections import Counter
from datetime import date

from tests.model.world import Marker, Opening, Person, gaming_day, thing

SEATS = range(1, 8)
LARGE_CASH = 10_000
# What one unit does to the tray, the box and the player's position.
FLOWS = {
    "buy_ins": (-1, 1, 1),
    "tokes": (0, 0, -1),
    "markers_issued": (-1, 0, 1),
    "markers_repaid_chips": (1, 0, -1),
    "markers_repaid_cash": (0, 1, 0),
    "goodwill": (-1, 0, 1),
    "rulings": (-1, 0, 1),
}


@thing
class Movement:
    opening: Opening
    stretch: int
    day: date
    position: int
    flow: str
    person: Person
    amount: int
    markers: dict
    """What it added to each marker."""
    reversed: bool = False

    def book(self, sign):
        (tray, box, position), amount = FLOWS[self.flow], sign * self.amount
        self.opening.told(self.stretch, tray * amount, box * amount)
        self.opening.keyed[self.flow] += amount
        person = self.person.turned_out_to_be or self.person
        sitting = self.opening.sitting(person)
        sitting.position += position * amount
        sitting.bought += amount * (self.flow in ("buy_ins", "markers_issued"))
        person.cash[self.day] += box * amount
        for marker, part in self.markers.items():
            marker.in_pit += sign * part


def _happens(walk, opening, flow, amount):
    """Now and then, what is keyed never happened."""
    tray, box, _ = FLOWS[flow]
    if not walk.chance(0.05):
        opening.really(tray * amount, box * amount)


def _keyed(walk, kind, line, opening, flow, person, amount, markers=None, paper=None):
    answer = walk.do(kind, line)
    stretch, at = paper or (opening.stretch, walk.floor.now)
    day = gaming_day(at)
    movement = Movement(opening, stretch, day, answer["position"], flow, person, amount, markers or {})
    before = person.cash[day]
    movement.book(+1)
    walk.world.movements.append(movement)
    _alerts_on_crossing(walk, answer, before <= LARGE_CASH < person.cash[day])


def _alerts_on_crossing(walk, answer, crosses):
    assert any("Large cash" in warning for warning in answer["warnings"]) == crosses
    walk.done["large-cash alert"] += crosses


def _playing(opening, seats):
    return opening.running and set(seats) & set(opening.running.bets)


def stop_the_barred(walk, opening, seats, happened=None):
    """A patron who is barred while seated bets no more, but paper from before then can still be keyed."""
    for seat in seats:
        since = seat in opening.seats and opening.seats[seat].excluded
        if since and not (happened and happened < since):
            walk.done["barred bet"] += 1
            when = f" --happened {happened.isoformat()}" if happened else ""
            raise walk.refused("patron-excluded", f"play {opening.name} {seat}=25{when}")


def _free_seat(walk, opening):
    return walk.pick(seat for seat in SEATS if seat not in opening.seats)


def seat(walk):
    opening, brought = walk.table(), walk.pick((0, 100, 250))
    free, person = _free_seat(walk, opening), walk.pick([None, *walk.world.patrons, *opening.sittings])
    who = "" if not person else f"--patron {person.id}" if person.id else f"--same-as {opening.seats_of(person)[0]}"
    line = f"seat {opening.name} {free} {who} --brought {brought}"
    if person and person.excluded:
        raise walk.refused("patron-excluded", line)
    walk.do("seat", line)
    opening.sit(free, person or walk.world.guest(), brought)


def identify(walk):
    opening = walk.table()
    guest = walk.pick(person for person in opening.sittings if not person.id)
    patron = walk.pick(patron for patron in walk.world.patrons if not patron.excluded)
    answer = walk.do("identify a guest", f"seat {opening.name} {opening.seats_of(guest)[0]} --patron {patron.id}")
    was = opening.sittings.pop(guest)
    for each in opening.seats_of(guest):
        opening.sit(each, patron)
    opening.sittings[patron].position += was.position
    opening.identified[guest] = guest.turned_out_to_be = patron
    crosses = any(patron.cash[day] <= LARGE_CASH < patron.cash[day] + cash for day, cash in guest.cash.items())
    _alerts_on_crossing(walk, answer, crosses)
    patron.cash.update(guest.cash)
    guest.cash = Counter()


def move(walk):
    opening, other = walk.table(), walk.table()
    was, free = walk.pick(opening.seats), _free_seat(walk, other)
    person, line = opening.seats[was], f"move {opening.name} {was} {free} --to {other.name}"
    if other is not opening:
        line += f" --with {max(opening.sittings[person].position, 0)}"
    given_up = [was] if other is opening else opening.seats_of(person)
    if other is not opening and person.excluded:
        raise walk.refused("patron-excluded", line)
    if _playing(opening, given_up):
        raise walk.refused("mid-round", line)
    walk.do("move" if other is opening else "move to another table", line)
    other.sit(free, person, 0 if other is opening else max(opening.sittings[person].position, 0))
    opening.vacate(given_up)


def leave(walk):
    opening, box_only = walk.table(), walk.chance(0.3)
    was = walk.pick(opening.seats)
    given_up = [was] if box_only else opening.seats_of(opening.seats[was])
    line = f"leave {opening.name} {was} {'--box-only' if box_only else '--with 100'}"
    if _playing(opening, given_up):
        raise walk.refused("mid-round", line)
    walk.do("leave", line)
    opening.vacate(given_up)


def _buy_in(walk, opening, cash, paper=None):
    at = walk.pick(SEATS)
    line = f"buy-in {opening.name} --seat {at} --cash {cash}" + (f" --happened {paper[1].isoformat()}" if paper else "")
    if at in opening.seats and opening.seats[at].excluded:
        raise walk.refused("patron-excluded", line)
    if at not in opening.seats:
        opening.sit(at, walk.world.guest())
    _keyed(walk, "late buy-in" if paper else "buy-in", line, opening, "buy_ins", opening.seats[at], cash, paper=paper)


def buy_in(walk):
    opening, cash = walk.table(), walk.pick((20, 100, 500, 2000, 5000, 8000))
    _buy_in(walk, opening, cash * (10 if walk.chance(0.05) else 1))
    opening.really(-cash, cash)


def buy_in_on_paper(walk):
    opening, cash = walk.table(), walk.pick((50, 300, 6000))
    opening.really(-cash, cash)
    paper = (opening.stretch, walk.floor.now)
    walk.world.papers.append((opening, paper[1], lambda: _buy_in(walk, opening, cash, paper)))


def key_a_paper(walk):
    opening, at, key = paper = walk.pick(walk.world.papers)
    if not opening.closed:
        key()
    else:
        code = "table-closed" if walk.world.tables[opening.name].closed else "outside-time"
        walk.refused(code, f"fill {opening.name} --chips 25x4 {_all_sign(walk, opening)} --happened {at.isoformat()}")
    walk.world.papers.remove(paper)


def _all_sign(walk, opening):
    return f"--sign cara --sign rick --sign {walk.world.tables[opening.name].dealer}"


def toke(walk):
    opening = walk.table()
    at = walk.pick(opening.seats)
    _keyed(walk, "toke", f"toke {opening.name} --seat {at} --amount 5", opening, "tokes", opening.seats[at], 5)


def pay(walk):
    opening, amount = walk.table(), walk.pick((10, 50))
    at, goodwill = walk.pick(opening.seats), opening.logged[-1] or walk.chance(0.5)
    line = f"pay {opening.name} --seat {at} --amount {amount} --reason Ruled --sign {opening.dealer}"
    line += " --goodwill" if goodwill else ""
    walk.refused("signature-needed", line)
    if walk.chance(0.1):
        raise walk.refused("over-the-tray", line.replace(f"--amount {amount}", "--amount 5000000") + " --sign mia")
    flow = "goodwill" if goodwill else "rulings"
    _keyed(walk, flow, f"{line} --sign mia", opening, flow, opening.seats[at], amount)
    _happens(walk, opening, flow, amount)


def buy_in_with_no_seat(walk):
    """At another game, most are never keyed."""
    opening, cash = walk.table(lambda opening: opening.money_only), walk.pick((20, 100, 8000, 12_000))
    opening.really(-cash, cash)
    if walk.chance(0.5):
        answer = walk.do("buy-in with no seat", f"buy-in {opening.name} --cash {cash}")
        assert any("reporting threshold" in warning for warning in answer["warnings"]) == (cash > LARGE_CASH)
        day, position = gaming_day(walk.floor.now), answer["position"]
        if cash > LARGE_CASH:
            walk.world.guest().cash[day] = cash
        walk.world.movements.append(Movement(opening, opening.stretch, day, position, "buy_ins", Person(), cash, {}))
        walk.world.movements[-1].book(+1)


def _markers_of(walk, patron):
    return [marker for marker in walk.world.markers if marker.patron is patron]


def _oldest_first(markers, where, amount):
    parts = {}
    for marker in markers:
        parts[marker] = min(getattr(marker, where), amount - sum(parts.values()))
    return parts


def issue_marker(walk):
    opening, patron, amount = walk.table(), walk.pick(walk.world.patrons), walk.pick((500, 1000, 2500))
    line = f"marker issue {opening.name} --patron {patron.id} --amount {amount} --sign {opening.dealer}"
    if patron.excluded:
        raise walk.refused("patron-excluded", line)
    if amount + sum(marker.in_pit + marker.at_cage for marker in _markers_of(walk, patron)) > patron.credit:
        raise walk.refused("over-credit-limit", line)
    marker = Marker(len(walk.world.markers) + 1, patron, amount, 0)
    walk.world.markers.append(marker)
    _keyed(walk, "marker issue", line, opening, "markers_issued", patron, amount, {marker: amount})
    _happens(walk, opening, "markers_issued", amount)


def repay_marker(walk):
    opening, patron = walk.table(), walk.pick(walk.world.markers).patron
    amount, paid_in = walk.pick((100, 500, 1200)), walk.pick(("chips", "cash"))
    line = f"marker repay {opening.name} --patron {patron.id} --amount {amount} --in {paid_in} --sign {opening.dealer}"
    parts = _oldest_first(_markers_of(walk, patron), "in_pit", amount)
    if sum(parts.values()) < amount:
        raise walk.refused("not-owed", line)
    flow, reduced = f"markers_repaid_{paid_in}", {marker: -part for marker, part in parts.items()}
    _keyed(walk, f"marker repay in {paid_in}", line, opening, flow, patron, amount, reduced)
    _happens(walk, opening, flow, amount)


def _at_the_cage(walk, marker, change):
    marker.at_cage += change
    walk.world.owed_at_the_cage[str(gaming_day(walk.floor.now))] += change


def transfer_marker(walk):
    marker = walk.pick(marker for marker in walk.world.markers if marker.in_pit)
    walk.do("marker transfer", f"marker transfer --patron {marker.patron.id} --serial {marker.serial} --sign cara")
    _at_the_cage(walk, marker, marker.in_pit)
    marker.in_pit = 0


def settle_marker(walk):
    patron = walk.pick(marker for marker in walk.world.markers if marker.at_cage).patron
    parts = _oldest_first(_markers_of(walk, patron), "at_cage", walk.pick((300, 5000)))
    walk.do("marker settle", f"marker settle --patron {patron.id} --amount {sum(parts.values())} --as cara")
    for marker, part in parts.items():
        _at_the_cage(walk, marker, -part)
        walk.world.cage += part


def reverse(walk):
    movement = walk.pick(walk.world.movements[-8:])
    opening, line = movement.opening, f"reverse {movement.position}"
    issued = next(iter(movement.markers)) if movement.flow == "markers_issued" else None
    if opening.closed and not movement.reversed:
        raise walk.refused("too-late", f"{line} --reason Late --sign mia")
    if movement.reversed or (issued and issued.in_pit + issued.at_cage < issued.amount):
        raise walk.refused("not-reversible", f"{line} --reason Again --sign mia")
    past = movement.stretch < opening.stretch
    line += " --sign cara" if issued and issued.at_cage else ""
    walk.correct("reverse", opening, line, moves=movement.amount, past_a_count=past)
    movement.book(-1)
    movement.reversed = True
    if issued:
        if issued.at_cage:
            _at_the_cage(walk, issued, -issued.at_cage)
        issued.in_pit = 0


def exclude(walk):
    world = walk.world
    seated = [person for opening in world.open_tables for person in opening.sittings if person.id]
    patron = walk.pick([patron for patron in world.patrons if patron.excluded] or seated or world.patrons)
    verb = "reinstate" if patron.excluded else "exclude"
    walk.do(f"patron {verb}", f"patron {verb} {patron.id} --reason Asked --as mia")
    patron.excluded = None if patron.excluded else walk.floor.now
