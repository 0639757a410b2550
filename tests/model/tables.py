"""Shifts, tables, counts and thefts."""

from dataclasses import replace
from datetime import timedelta

from tests.floor import chips
from tests.model.walk import DEALERS, MANAGER_ABOVE
from tests.model.world import Count, Opening, gaming_day

TABLES = ("BJ1", "BJ2", "BJ3")


def _error(walk):
    return walk.pick((-2000, -100, 25, 500)) if walk.chance(0.15) else 0


def _counted(walk, kind, line, tray, dealer):
    count = Count(tray, tray + _error(walk))
    count.position = walk.do(kind, f"{line} --chips {chips(count.keyed)} --sign {dealer}")["position"]
    return count


def _count_between_rounds(walk, kind, opening, line):
    if opening.running:
        raise walk.refused("mid-round", f"{line} --chips {chips(opening.tray)} --sign {opening.dealer}")
    opening.counts.append(_counted(walk, kind, line, opening.tray, opening.dealer))


def open_shift(walk):
    name = f"s{len(walk.world.shifts)}"
    if len(walk.world.open_shifts) == 2:
        raise walk.refused("too-many-shifts", f"shift open {name}")
    shift = walk.do("shift open", f"shift open {name}")["shift"]
    assert shift == f"{gaming_day(walk.floor.now)}/{name}"
    walk.world.shifts[shift], walk.world.newest_opened = True, walk.floor.now


def close_shift(walk):
    shift = walk.pick(walk.world.open_shifts[:1])
    if not all(opening.closed for opening in walk.world.within(shift)):
        raise walk.refused("tables-open", "shift close")
    walk.do("shift close", "shift close")
    walk.world.shifts[shift] = False


def open_table(walk):
    world = walk.world
    shift = walk.pick(world.open_shifts[-1:])
    name = walk.pick(name for name in TABLES if name not in [opening.name for opening in world.open_tables])
    dealer = walk.pick(each for each in DEALERS if each not in [opening.dealer for opening in world.open_tables])
    opened = sum(times for kind, times in walk.done.items() if kind.startswith("table open"))
    options = ("--shoe live", "--log none", "--shoe virtual", "--shoe continuous", "--game roulette")[opened % 5]
    last, tray = world.tables.get(name), walk.pick((900_000, 950_000))
    usual = "" if "--game" in options else "--game blackjack --shoe live --log hands"
    line = f"table open {name} --min 5 --max 500 --dealer {dealer} {usual} {options}"
    if walk.floor.now - world.newest_opened > timedelta(hours=12) and str(gaming_day(walk.floor.now)) > shift[:10]:
        raise walk.refused("shift-stale", f"{line} --chips 100x1 --sign {dealer}")
    count = _counted(walk, f"table open {options}", line, tray, dealer)
    walk.done["reopen within a shift"] += bool(last and last.shift == shift)
    virtual, logged, number = "virtual" in options, "--shoe" in options, last.round_after_the_close if last else 1
    world.openings.append(
        Opening(
            name,
            shift,
            dealer,
            virtual,
            tray,
            [count],
            [logged],
            number,
            money_only="--game" in options,
            last_closer=last and last.counts[-1],
        )
    )


def spot_count(walk, opening=None):
    opening = opening or walk.table()
    opening.counts.append(_counted(walk, "table count", f"table count {opening.name}", opening.tray, opening.dealer))
    opening.logged.append(opening.logged[-1])
    opening.undoable = 0


def switch_log(walk):
    on = walk.chance(0.7)
    opening = walk.table(lambda opening: not (opening.virtual or opening.money_only) and opening.logged[-1] != on)
    switch = "on" if on else "off"
    _count_between_rounds(walk, f"log {switch}", opening, f"table log {opening.name} {switch}")
    opening.logged.append(on)
    opening.undoable = 0


def close_table(walk, opening=None):
    opening = opening or walk.table()
    _count_between_rounds(walk, "table close", opening, f"table close {opening.name}")
    opening.closed = True


def roll(walk):
    old = walk.table(lambda opening: opening.shift != walk.world.open_shifts[-1])
    _count_between_rounds(walk, "table roll", old, f"table roll {old.name}")
    old.closed = True
    shift, count = walk.world.open_shifts[-1], old.counts[-1]
    rolled = Opening(
        old.name, shift, old.dealer, old.virtual, old.tray, [count], old.logged[-1:], old.round_after_the_close
    )
    walk.world.openings.append(
        replace(rolled, limits=old.limits, money_only=old.money_only, seats=old.seats, sittings=old.sittings)
    )


def recount_tray(walk):
    recent = [(opening, count) for opening in walk.world.openings[-6:] for count in opening.counts]
    _, count = walk.pick([each for each in recent if each[1].error] or recent)
    # A roll's count belongs to two openings, and it is the later one that goes on.
    opening = [opening for opening in walk.world.openings if count in opening.counts][-1]
    total = count.real if count.error else count.real + 5
    line = f"table recount {opening.name} --count {count.position} --chips {chips(total)}"
    past = count is not opening.counts[-1]
    walk.correct("table recount", opening, line, moves=walk.moved(count, count.keyed, total), past_a_count=past)
    count.keyed = total


def count_box(walk):
    waiting = [opening for opening in walk.world.openings if opening.closed and opening.box_count is None]
    name = walk.pick(waiting).name
    oldest = next(opening for opening in waiting if opening.name == name)
    oldest.box_count = max(oldest.box + _error(walk), 0)
    siblings = [each for each in walk.world.openings if (each.name, each.shift) == (name, oldest.shift)]
    which = f"--shift {oldest.shift} --opening {1 + [id(each) for each in siblings].index(id(oldest))}"
    counted = f"--cash {oldest.box_count} --coupons {oldest.coupons}"
    if sum(opening.name == name for opening in waiting) > 1:
        walk.refused("ambiguous-box", f"drop count {name} {counted} --as cora --sign cole")
    walk.do("drop count", f"drop count {name} {which} {counted} --as cora --sign cole")


def recount_box(walk):
    counted = [opening for opening in walk.world.openings if opening.box_count is not None]
    opening = walk.pick([each for each in counted if each.box_count != each.box] or counted[-1:])
    cash = opening.box + 20 * (opening.box_count == opening.box)
    number = [each for each in walk.world.within(opening.shift) if each.name == opening.name].index(opening) + 1
    line = f"drop recount {opening.name} --shift {opening.shift} --opening {number} --cash {cash}"
    line += " --reason Miscounted --as cora --sign cole"
    if walk.moved(opening, opening.box_count, cash) > MANAGER_ABOVE:
        walk.refused("signature-needed", line)
        line += " --sign mia"
    walk.do("drop recount", line)
    opening.box_count = cash


def steal(walk):
    opening = walk.table()
    if walk.chance(0.5):
        opening.really(tray=-walk.pick((1, 25, 500)))
    else:
        opening.really(box=-min(opening.box, 100))
    walk.done["theft"] += 1


def rotate(walk):
    opening = walk.table()
    dealer = walk.pick(each for each in DEALERS if each != opening.dealer)
    posts = {opening: dealer} | {other: opening.dealer for other in walk.world.open_tables if other.dealer == dealer}
    if len(posts) == 2:
        walk.refused("dealer-busy", f"dealer rotate {opening.name}={dealer}")
    walk.do("dealer rotate", "dealer rotate " + " ".join(f"{each.name}={who}" for each, who in posts.items()))
    for each, who in posts.items():
        each.dealer = who


def change_limits(walk):
    opening = walk.table()
    opening.limits = walk.pick(each for each in ((5, 500), (10, 1000), (5, 100)) if each != opening.limits)
    walk.do("table limits", "table limits {} --min {} --max {}".format(opening.name, *opening.limits))


def explain(walk, shift=None):
    world = walk.world
    shift = shift or walk.pick(shift for shift in world.shifts if world.status(shift) != "open")
    subject = walk.pick(world.unexplained(shift))
    if isinstance(subject, tuple):
        about = subject[0].name
        covered = [each for each in world.unexplained(shift) if isinstance(each, tuple) and each[0].name == about]
    else:
        about, covered = f"--slip {subject.serial}", [subject]
    walk.do("audit explain", f"audit explain {about} --shift {shift} --note Seen --as ada")
    world.explained |= {each: world.variances(shift)[each] for each in covered}
