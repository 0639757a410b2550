"""Every report, held against the model."""

from collections import Counter
from decimal import Decimal

from tests.model.play import amounts
from tests.model.players import LARGE_CASH
from tests.model.world import gaming_day, hold


def figures(row, names):
    return {name: None if row[name] is None else Decimal(row[name]) for name in names}


def positions(floor, world):
    for opening in world.open_tables:
        shown = floor(f"table show {opening.name}")
        assert shown["shift"] == opening.shift
        for round in opening.rounds[-1:]:
            if shown["round"] == round.number and round.settled:
                assert amounts(shown["net"]) == round.paid
        assert {tuple(row["seats"]): Decimal(row["position"]) for row in shown["players"]} == {
            tuple(opening.seats_of(person)): sitting.position for person, sitting in opening.sittings.items()
        }


def replays(floor, opening, rounds):
    for round in rounds:
        replay = floor(f"replay {opening.name} {round.number}")
        assert (replay["shift"], replay["void"]) == (opening.shift, round.void)
        assert (replay["net"] and amounts(replay["net"])) == (round.paid if round.settled or round.void else None)
        assert (replay["due"] and amounts(replay["due"])) == (round.due if round.settled else None)


def sheets(report, world, openings):
    rows = sorted(report["tables"], key=lambda row: row["table"])
    for row, opening in zip(rows, sorted(openings, key=lambda opening: opening.name), strict=True):
        expected = opening.sheet()
        for kind in ("fill", "credit"):
            paper = [slip for slip in world.slips if (slip.opening, slip.kind) == (opening, kind)]
            expected[f"{kind}s_in_transit"] = sum(slip.in_transit for slip in paper)
        shown = figures(row, expected)
        assert (row["table"], shown) == (opening.name, expected)
        if None not in (shown["tray_variance"], shown["box_variance"]):
            assert shown["win_counted"] - shown["win_logged"] == shown["tray_variance"] + shown["box_variance"]


def shift(floor, world, name):
    reports = [floor(f"report shift {name}")]
    if world.status(name) != "open":
        clean = world.status(name) == "final" and not world.unexplained(name)
        reports.append(floor(f"audit reconcile {name}", status=0 if clean else 4))
    for report in reports:
        assert (report["shift"], report["status"]) == (name, world.status(name))
        sheets(report, world, world.within(name))


def markers(floor, world):
    shown = {row["serial"]: figures(row, ("in_pit", "at_cage")) for row in floor("report markers")["markers"]}
    owed = [marker for marker in world.markers if marker.in_pit or marker.at_cage]
    assert shown == {marker.serial: {"in_pit": marker.in_pit, "at_cage": marker.at_cage} for marker in owed}


def slips(floor, world, shift):
    report = floor(f"report slips {shift}")
    assert not report["gaps"]
    assert [
        (row["serial"], row["kind"], len(row["signed"]), row["status"] == "void", figures(row, ("amount", "variance")))
        for row in report["slips"]
    ] == [
        (slip.serial, slip.kind, slip.signed, slip.void, {"amount": slip.amount, "variance": slip.variance})
        for slip in world.slips
        if shift in slip.shifts
    ]


def cash(floor, world, day):
    rows = floor(f"report cash {day} --all")["players"]
    shown = [
        ("guest" if " " in row["player"] else row["player"], Decimal(row["cash_in"]), row["large"]) for row in rows
    ]
    brought = [(person.id or "guest", person.cash[day]) for person in world.people if person.cash[day]]
    assert sorted(shown) == sorted((who, amount, amount > LARGE_CASH) for who, amount in brought)


def _held(openings):
    counted = [opening.sheet() for opening in openings if opening.box_count is not None]
    drop, win = (sum(sheet[part] for sheet in counted) if counted else None for part in ("drop", "win_counted"))
    return {"drop": drop, "win": win, "hold_percent": hold(win, drop)}


def day(floor, world, day):
    openings = [opening for opening in world.openings if opening.shift.startswith(day)]
    report = floor(f"report day {day}")
    sheets(report, world, openings)
    for part in ("fills", "credits", "drop", "win_counted", "win_logged"):
        within = [opening for opening in openings if part != "win_logged" or not opening.money_only] or openings
        each = [opening.sheet()[part] for opening in within]
        assert figures(report["totals"], [part]) == {part: None if None in each else sum(each)}

    report, so_far = floor(f"report hold {day}"), [each for each in world.openings if each.shift[:10] <= day]
    for grid, within in {"tables": openings, "month_to_date": so_far, "year_to_date": so_far}.items():
        lines = [((each.name, "roulette" if each.money_only else "blackjack"), each) for each in within]
        assert {(row["table"], row["game"]): figures(row, _held([])) for row in report[grid]} == {
            line: _held([each for its, each in lines if its == line]) for line, _ in lines
        }


def _balances(floor, period):
    report = floor(f"report balance {period}")
    assert report["balanced"]
    return {row["account"]: Decimal(row["balance"]) for row in report["accounts"]}


def _in_the_books(openings):
    sheets = [opening.sheet() for opening in openings if opening.box_count is not None]
    return {
        "tray": 0,
        "drop box": 0,
        "count room": sum(sheet["box"] for sheet in sheets),
        "table floats": sum(sheet["closer"] - sheet["opener"] + (sheet["opener_variance"] or 0) for sheet in sheets),
        "promotions": sum(sheet["coupon_wins"] + sheet["goodwill"] for sheet in sheets),
        "toke box": sum(opening.keyed["tokes"] for opening in openings if opening.box_count is not None),
    }


def books(floor, world, shift):
    balances, expected = _balances(floor, shift), _in_the_books(world.within(shift))
    assert {account: balances.get(account, 0) for account in expected} == expected


def books_at_the_end(floor, world):
    """Every box is counted and every slip finished, so the days' books together must hold all the money."""
    balances = Counter()
    for day in sorted({*world.days, *world.owed_at_the_cage}):
        of_the_day = _balances(floor, day)
        assert of_the_day.get("markers at the cage", 0) == world.owed_at_the_cage[day]
        balances.update(of_the_day)
    lost = -sum(amount for shift in world.shifts for amount in world.variances(shift).values())
    won = sum(opening.won for opening in world.openings)
    expected = _in_the_books(world.openings) | {
        "cage": world.cage,
        "chips in transit": 0,
        "markers in the pit": sum(marker.in_pit for marker in world.markers),
        "markers at the cage": sum(marker.at_cage for marker in world.markers),
        "over and short": lost,
        "win": -won - _in_the_books(world.openings)["promotions"],
    }
    assert {account: balances[account] for account in expected} == expected


def recent(floor, world):
    markers(floor, world)
    cash(floor, world, gaming_day(floor.now))
    for opening in world.open_tables:
        replays(floor, opening, opening.rounds[-2:])
    for name in list(world.shifts)[-3:]:
        for check in (shift, slips, books):
            check(floor, world, name)


def everything(floor, world):
    markers(floor, world)
    assert floor("audit verify")["findings"] == []
    for opening in world.openings:
        replays(floor, opening, opening.rounds)
    for name in world.shifts:
        for check in (shift, slips, books):
            check(floor, world, name)
    for name in world.days:
        day(floor, world, name)
    for when in {movement.day for movement in world.movements}:
        cash(floor, world, when)
