"""Every command, by name. A command's module is imported only when it is run or listed."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from typer.core import TyperGroup

from cli.app.options import Verb


class Group(NamedTuple):
    help: str
    verbs: dict[str, str]


MENU: dict[str, dict[str, str | Group]] = {
    "Starting": {
        "demo": "training.demo",
        "init": "casino.init",
        "login": "staff.login",
        "logout": "staff.logout",
        "status": "floor.status",
        "console": "console.console",
        "run": "script.run",
    },
    "At a table": {
        "play": "play.play",
        "buy-in": "players.buy_in",
        "seat": "players.seat",
        "move": "players.move",
        "leave": "players.leave",
        "toke": "players.toke",
        "fill": "slips.fill",
        "credit": "slips.credit",
    },
    "Putting it right": {
        "undo": "play.undo",
        "amend": "play.amend",
        "void": "play.void",
        "mispay": "play.mispay",
        "reverse": "play.reverse",
    },
    "Running the pit": {
        "shift": Group(
            "Open, close and list shifts.",
            {
                "open": "shifts.open_shift",
                "close": "shifts.close",
                "list": "floor.list_shifts",
                "show": "floor.show_shift",
            },
        ),
        "table": Group(
            "Open, count, recount, roll and close tables; limits; the hand log.",
            {
                "open": "tables.open_table",
                "show": "floor.show_table",
                "list": "floor.list_tables",
                "count": "tables.count",
                "counts": "floor.list_counts",
                "recount": "tables.recount",
                "limits": "tables.limits",
                "log": "tables.log",
                "roll": "tables.roll",
                "close": "tables.close",
            },
        ),
        "dealer": Group("Rotate dealers: a break is a rotation.", {"rotate": "tables.rotate"}),
        "slip": Group(
            "Sign, void, recount and find fills and credits.",
            {
                "sign": "slips.sign",
                "void": "slips.void",
                "recount": "slips.recount",
                "list": "floor.list_slips",
                "show": "floor.show_slip",
            },
        ),
        "marker": Group(
            "Chips on a patron's credit.",
            {
                "issue": "markers.issue",
                "repay": "markers.repay",
                "transfer": "markers.transfer",
                "settle": "markers.settle",
                "list": "people.list_markers",
                "show": "people.show_marker",
            },
        ),
        "patron": Group(
            "Known players: credit, exclusion, personal details.",
            {
                "add": "patrons.add",
                "import": "sheets.import_patrons",
                "credit": "patrons.credit",
                "rename": "patrons.rename",
                "exclude": "patrons.exclude",
                "reinstate": "patrons.reinstate",
                "erase": "patrons.erase",
                "list": "people.list_patrons",
                "show": "people.show_patron",
            },
        ),
        "drop": Group(
            "Count the drop boxes.", {"count": "drop.count", "recount": "drop.recount", "import": "sheets.import_drop"}
        ),
    },
    "Auditing": {
        "rounds": "replay.rounds",
        "replay": "replay.replay",
        "log": "log.log",
        "report": Group(
            "The shift, the day, and every other report.",
            {
                "shift": "reports.shift",
                "day": "reports.day",
                "hold": "reports.hold",
                "exceptions": "reports.exceptions",
                "slips": "reports.slips",
                "markers": "reports.markers",
                "cash": "reports.cash",
                "balance": "reports.balance",
                "journal": "reports.journal",
                "staff": "reports.staff",
                "ratings": "worth.ratings",
                "watch": "worth.watch",
            },
        ),
        "audit": Group(
            "Reconcile, prove, explain and sign off.",
            {
                "reconcile": "audit.reconcile",
                "verify": "proof.verify",
                "explain": "audit.explain",
                "note": "audit.note",
                "sign-off": "audit.sign_off",
                "seal": "proof.seal",
                "export": "proof.export",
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
                "list": "people.list_staff",
                "show": "people.show_staff",
            },
        ),
        "settings": Group("Thresholds, chips and lock-outs.", {"show": "people.show_settings", "set": "casino.change"}),
        "rules": Group(
            "Rule sets, their house edge and their strategy.",
            {"list": "rules.list_rules", "show": "rules.show", "edge": "rules.edge", "strategy": "rules.strategy"},
        ),
        "simulate": "training.simulate",
        "backup": "upkeep.backup",
        "restore": "upkeep.restore",
        "copy": "upkeep.copy",
        "db": Group("The database's schema.", {"upgrade": "upkeep.upgrade"}),
        "rebuild": "upkeep.rebuild",
        "doctor": "upkeep.doctor",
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


def _group(name: str, group: Group, panel: str | None) -> TyperGroup:
    commands: Any = Commands({"": group.verbs})
    return TyperGroup(name=name, commands=commands, help=group.help, rich_help_panel=panel)
