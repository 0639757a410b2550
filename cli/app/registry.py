"""Every command, by name. A command's module is imported only when it is run or listed."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from cli.app.verbs import CommandGroup, Verb


class Group(NamedTuple):
    help: str
    verbs: dict[str, str]


MENU: dict[str, dict[str, str | Group]] = {
    "Starting": {
        "demo": "demo.demo",
        "init": "init.init",
        "login": "login.login",
        "logout": "login.logout",
        "status": "status.status",
        "console": "console.console",
        "run": "run.run",
    },
    "At a table": {
        "play": "play.play",
        "buy-in": "seats.buy_in",
        "seat": "seats.seat",
        "move": "seats.move",
        "leave": "seats.leave",
        "toke": "seats.toke",
        "rate": "rate.rate",
        "note": "pit_log.note",
        "fill": "slip.fill",
        "credit": "slip.credit",
    },
    "Putting it right": {
        "undo": "corrections.undo",
        "amend": "corrections.amend",
        "flag": "corrections.flag_round",
        "void": "corrections.void",
        "mispay": "corrections.mispay",
        "reverse": "corrections.reverse",
        "pay": "pit_log.pay",
        "confirm": "audit.confirm",
    },
    "Running the pit": {
        "shift": Group(
            "Open, close and list shifts.",
            {
                "open": "shift.open_shift",
                "close": "shift.close",
                "list": "shift.list_shifts",
                "show": "shift.show",
            },
        ),
        "table": Group(
            "Open, count, recount, roll and close tables; limits; the hand log.",
            {
                "open": "table.open_table",
                "show": "table.show",
                "list": "table.list_tables",
                "count": "table.count",
                "counts": "table.counts",
                "recount": "table.recount",
                "limits": "table.limits",
                "log": "table.log",
                "roll": "table.roll",
                "close": "table.close",
            },
        ),
        "dealer": Group("Rotate dealers: a break is a rotation.", {"rotate": "dealer.rotate"}),
        "slip": Group(
            "Sign, void, recount and find fills and credits.",
            {
                "sign": "slip.sign",
                "void": "slip.void",
                "recount": "slip.recount",
                "list": "slip.list_slips",
                "show": "slip.show",
            },
        ),
        "marker": Group(
            "Chips on a patron's credit.",
            {
                "issue": "marker.issue",
                "repay": "marker.repay",
                "transfer": "marker.transfer",
                "settle": "marker.settle",
                "list": "marker.list_markers",
                "show": "marker.show",
            },
        ),
        "patron": Group(
            "Known players: credit, exclusion, personal details.",
            {
                "add": "patron.add",
                "import": "patron.import_sheet",
                "credit": "patron.credit",
                "rename": "patron.rename",
                "exclude": "patron.exclude",
                "reinstate": "patron.reinstate",
                "erase": "patron.erase",
                "list": "patron.list_patrons",
                "show": "patron.show",
            },
        ),
        "drop": Group(
            "Count the drop boxes.", {"count": "drop.count", "recount": "drop.recount", "import": "drop.import_sheet"}
        ),
    },
    "Auditing": {
        "rounds": "rounds.rounds",
        "replay": "replay.replay",
        "log": "log.log",
        "report": Group(
            "The shift, the day, and every other report.",
            {
                "shift": "report.shift",
                "day": "report.day",
                "hold": "report.hold",
                "exceptions": "report.exceptions",
                "slips": "report.slips",
                "markers": "report.markers",
                "cash": "report.cash",
                "balance": "report.balance",
                "journal": "report.journal",
                "staff": "report.staff",
                "ratings": "report.ratings",
                "watch": "report.watch",
                "variances": "report.variances",
            },
        ),
        "tape": Group(
            "Check a random sample of rounds against the surveillance tape.",
            {"sample": "tape.sample", "list": "tape.list_checks", "check": "tape.check"},
        ),
        "audit": Group(
            "Reconcile, prove, explain and sign off.",
            {
                "reconcile": "audit.reconcile",
                "verify": "audit.verify",
                "explain": "audit.explain",
                "note": "audit.note",
                "review": "audit.review",
                "sign-off": "audit.sign_off",
                "adjust": "audit.adjust",
                "seal": "audit.seal",
                "export": "audit.export",
            },
        ),
    },
    "Administering": {
        "staff": Group(
            "Hiring, roles and PINs.",
            {
                "add": "staff.add",
                "role": "staff.role",
                "dismiss": "staff.dismiss",
                "pin": "staff.pin",
                "reset-pin": "staff.reset_pin",
                "recover": "staff.recover",
                "list": "staff.list_staff",
                "show": "staff.show",
            },
        ),
        "settings": Group("Thresholds, chips and lock-outs.", {"show": "settings.show", "set": "settings.change"}),
        "rules": Group(
            "Rule sets, their house edge and their strategy.",
            {"list": "rules.list_rules", "show": "rules.show", "edge": "rules.edge", "strategy": "rules.strategy"},
        ),
        "serve": "serve.serve",
        "terminal": Group(
            "The machines that may reach the server.",
            {
                "add": "terminal.add",
                "join": "terminal.join",
                "list": "terminal.list_terminals",
                "revoke": "terminal.revoke",
                "rekey": "terminal.rekey",
            },
        ),
        "simulate": "simulate.simulate",
        "backup": "backup.backup",
        "restore": "backup.restore",
        "copy": "backup.copy",
        "db": Group("The database's schema.", {"upgrade": "db.upgrade"}),
        "rebuild": "db.rebuild",
        "doctor": "doctor.doctor",
    },
}


def verb(place: str) -> Verb:
    module, _, name = place.partition(".")
    found: Verb = getattr(import_module(f"cli.commands.{module}"), name)
    return found


def paths() -> dict[str, str]:
    """Each command as it is typed, and where its verb is."""
    found: dict[str, str] = {}
    for name, item in (entry for panel in MENU.values() for entry in panel.items()):
        found |= (
            {f"{name} {word}": place for word, place in item.verbs.items()} if isinstance(item, Group) else {name: item}
        )
    return found


class Commands(Mapping[str, Any]):
    """Typer's table of a group's commands, which builds each on first use."""

    def __init__(self, panels: Mapping[str, Mapping[str, str | Group]]) -> None:
        self.listed = {name: (item, panel or None) for panel, items in panels.items() for name, item in items.items()}
        self.built: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self.built:
            item, panel = self.listed[name]
            self.built[name] = _group(name, item, panel) if isinstance(item, Group) else verb(item).command(name, panel)
        return self.built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.listed)

    def __len__(self) -> int:
        return len(self.listed)


def _group(name: str, group: Group, panel: str | None) -> CommandGroup:
    commands: Any = Commands({"": group.verbs})
    return CommandGroup(name=name, commands=commands, help=group.help, rich_help_panel=panel)
