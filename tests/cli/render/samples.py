"""Reports to draw: an ordinary shift, and one with everything that strains a layout."""

import random
from datetime import datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from cli.render.document import Chart, Document, Figures, Grid, Section, columns
from ledger.api.results.report import Head, Verdict

START = datetime(2026, 12, 25, 18, 0, tzinfo=ZoneInfo("America/Los_Angeles"))
HEAD = Head(18342, "9f2c41d07be3a5586c1e0f74d92ab3c8e615770d4fa9b2c3d8e1f60a5b47c9e2")
LARGEST = Decimal("1000000000000.000")
SCRIPTS = ["Zoë Núñez", "Ελένη", "Дмитрий", "محمد علي", "王小明"]
TYPED = [
    "[bold red]loud[/] :smile:",
    "<script>alert(1)</script> & <b>co</b>",
    '#panic("no") *bold* $x$ @ref // \\',
    "=SUM(A1:A9)",
    "{=1+1}",
    "{{ 7 * 7 }}",
    "<r><t>a & b</t></r>",
    "https://example.com/",
]


def at(minutes):
    return START + timedelta(minutes=minutes)


def usd(amount):
    return Decimal(amount).quantize(Decimal("0.01"))


def report(*sections: Section, **fields) -> Document:
    usual = {"title": "Shift report 2026-12-25/swing", "casino": "Silver Palm Casino", "currency": "USD"}
    usual |= {"training": False, "made": at(552), "zone": "PST", "head": HEAD, "data": {"head": HEAD}}
    return Document(sections=list(sections), **usual | fields)


def reasons(*texts) -> Grid:
    rows = [{"position": n, "reason": text, "amount": usd("-37.5")} for n, text in enumerate(texts, 1201)]
    return Grid("Reasons", columns("position", "reason", "amount"), rows)


def series(*amounts, minutes=1) -> Chart:
    return Chart("Win", [(at(n * minutes), usd(amount)) for n, amount in enumerate(amounts)])


def widest() -> Grid:
    keys = [f"sum_{n}" for n in range(8)] + ["tray_variance"]
    row = {key: n - LARGEST for n, key in enumerate(keys)}
    return Grid("Largest", columns("table", *keys), [{"table": "BJ1"} | row], totals=row)


def tables(count):
    dice = random.Random(7)
    for n in range(1, count + 1):
        opener, box = usd(dice.choice([20000, 25000, 30000])), usd(dice.randrange(4000, 16000, 20))
        fills, credits = usd(dice.choice([0, 5000, 7500])), usd(dice.choice([0, 0, 2000]))
        win = usd(dice.randrange(-100, 2000) * 2.5)
        closer = opener + fills - credits - box + win
        tray, cash = usd({2: "-37.5", 4: -100}.get(n, 0)), usd({4: 100}.get(n, 0))
        yield {
            "table": f"BJ{n}",
            "opener": opener,
            "fills": fills,
            "credits": credits,
            "closer": closer,
            "drop": box,
            "win": win,
            "hold": usd(100 * win / box),
            "box": box,
            "tray_expected": None if n == 5 else closer - tray,
            "tray_variance": None if n == 5 else tray,
            "box_expected": box - cash,
            "box_variance": cash,
        }


def grid(title, keys, *rows, **fields):
    keys = keys.split()
    return Grid(title, columns(*keys), [dict(zip(keys, row, strict=True)) for row in rows], **fields)


def shift(count=6) -> Document:
    rows = list(tables(count))
    money = ["opener", "fills", "credits", "closer", "drop", "win"]
    totals = {key: sum(row[key] for row in rows) for key in money}
    totals["hold"] = usd(100 * totals["win"] / totals["drop"])
    dice, walk = random.Random(3), [0.0]
    for _ in range(96):
        walk.append(walk[-1] + dice.gauss(0, 420))
    wins = [round(step + (float(totals["win"]) - walk[-1]) * n / 96) for n, step in enumerate(walk[:-1])]
    headlines = [("Drop", totals["drop"]), ("Win", totals["win"]), ("Hold %", totals["hold"])]
    checks = ["tray_expected", "closer", "tray_variance", "box_expected", "box", "box_variance"]
    void = "Round 212 void: the dealer drew out of turn, and the cards were mixed before the boss came."
    return report(
        Figures("", [*headlines, ("Tables", count), ("Rounds", 531 * count)]),
        Grid("Master game sheet", columns("table", *money, hold="Hold %"), rows, totals),
        Grid("Reconciliation", columns("table", *checks), rows, note="BJ5 ran with no hand log."),
        Chart("Win through the shift", series(*wins, totals["win"], minutes=5).points),
        grid(
            "Leads",
            "table kind detail",
            (
                "BJ2",
                "mispaid round",
                "Round 148 at 20:41, dealt by dan: seat 3 pushed on 37.50 and may have been paid.",
            ),
            (
                "BJ4",
                "unlogged buy-in",
                "The tray is short 100.00 and the box over 100.00, as an unkeyed buy-in would leave them.",
            ),
        ),
        grid(
            "Corrections",
            "position time table kind amount reason signed_by",
            (9120, at(201), "BJ1", "reverse", usd(-500), "Keyed 500 for a buy-in of 50", ["bob", "mia"]),
            (14377, at(388), "BJ3", "void round", usd(75), "Drew out of turn", ["bob", "eve"]),
        ),
        grid(
            "Slips",
            "serial time table kind amount state signed_by",
            (1041, at(95), "BJ1", "fill", usd(5000), "finished", ["bob", "cat", "ray", "dan"]),
            (1042, at(240), "BJ3", "credit", usd(2000), "finished", ["bob", "eve", "ray", "cat"]),
            (1043, at(402), "BJ6", "fill", usd(7500), "void", ["bob", "cat"]),
        ),
        grid("Markers", "serial time table patron amount", empty="No markers were issued."),
        grid(
            "Exceptions",
            "position time table kind detail signed_by",
            (
                4410,
                at(77),
                "BJ2",
                "limit override",
                "Seat 5 bet 750.00, over the maximum of 500.00.",
                ["bob"],
            ),
            (14377, at(388), "BJ3", "correction", void, ["bob", "eve"]),
            (15002, at(405), None, "lock-out", "Five wrong PINs locked ray for 15 minutes.", []),
        ),
        verdict=Verdict(
            "bad",
            f"2 of {count} tables do not reconcile: BJ2 is short 37.50, and BJ4 is off by 100.00 twice.",
        ),
        signatures=["Pit boss", "Shift manager", "Auditor"],
        training=True,
    )


def strained() -> Document:
    long = ("The count was made twice and differed by 1,250.00 each time. " * 17)[:1000]
    return report(
        Figures("Headlines", [(label, -LARGEST) for label in ("Drop", "Win", "Fills", "Credits")]),
        Figures("Particulars", [("Opened", at(0)), ("Logged", True), ("Hold", None), ("Reason", long)]),
        widest(),
        reasons(long, "W" * 300, "監査" * 40, *SCRIPTS, *TYPED, "\x1b[31mred"),
        grid("Names", "table patron day amount", ("W" * 32, "MAIN_ROOM_WEST", START.date(), LARGEST)),
        series(),
        series(250),
        series(0, 0, 0),
        series(*[-50 - n % 90 * n for n in range(500)], minutes=60),
        series(LARGEST, LARGEST, minutes=30),
        casino="Καζίνο Ōsaka 大阪",
        verdict=Verdict("good", "Every table reconciles."),
    )
