"""A replay, on paper."""

from msgspec.structs import asdict

from cli.render.document import Cells, Figures, Grid, Outline, Section, columns
from cli.render.layouts.pit_log import pit_log
from engine.cards import face
from ledger.api.results.report import Report
from ledger.reports.replay import Replay, Step


def _step(step: Step) -> dict[str, object]:
    told = " ".join([step.text, *([f"{step.why}."] if step.why else []), *([] if step.stands else ["(Taken back.)"])])
    return {"position": step.position, "time": f"{step.time:%H:%M:%S}", "by": (step.by, *step.signers), "what": told}


def replay(report: Report[Replay]) -> Outline:
    told, felt = report.figures, report.figures.felts[-1]
    how = "by its results" if told.logged_by == "result" else "card by card"
    about = [
        ("Dealt", f"{told.time:%Y-%m-%d %H:%M} {told.zone}, by {told.dealer}"),
        ("Shift", told.shift),
        ("Rules", told.rules),
    ]
    about.append(
        ("Status", f"{told.status}, keyed {how}" + (", with play outside the rules" if told.irregular else ""))
    )
    hands: list[Cells] = [
        {
            "seat": "Dealer",
            "player": told.dealer,
            "cards": " ".join(map(face, felt.dealer.cards)),
            "total": felt.dealer.total or "",
        }
    ]
    for box in felt.boxes:
        seat = {"seat": str(box.seat), "player": box.player or ""}
        hands += [asdict(hand) | seat | {"cards": " ".join(map(face, hand.cards))} for hand in box.hands]
        hands += [
            asdict(extra) | {"seat": str(box.seat), "player": extra.player or "", "cards": extra.bet}
            for extra in box.extras
        ]
    paid = [{"seat": seat, "due": (told.due or {}).get(seat), "net": net} for seat, net in (told.net or {}).items()]
    sections: list[Section] = [
        Figures("", list(about)),
        Grid(
            "The felt at the end",
            columns("seat", "player", "cards", "total", "stake", outcome="Result", net="Net"),
            hands,
        ),
        Grid("Results", columns("seat", "due", net="Really got"), paid, empty="The round is not settled."),
        Grid("Step by step", columns(position="Entry") + columns("time", "by", "what"), list(map(_step, told.steps))),
        *pit_log(told.notes),
    ]
    return Outline(f"{told.table}, round {told.round}", sections)
