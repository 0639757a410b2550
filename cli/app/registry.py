"""Every command, by name. A command's module is imported only when it is run or listed."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from cli.app.verbs import CommandGroup, Verb


class Group(NamedTuple):
    help: str
    words: str
    """Its commands, which are in the module that has the group's name."""


# A command that is in no group names its module, in `cli.commands` unless the name is given in full.
MENU: dict[str, dict[str, str | Group]] = {
    "Starting": {
        "demo": "demo",
        "init": "init",
        "login": "login",
        "logout": "login",
        "status": "status",
        "players": "players",
        "console": "cli.console.launch",
        "web": "web",
        "run": "run",
    },
    "At a table": {
        "play": "play",
        "buy-in": "seats",
        "seat": "seats",
        "move": "seats",
        "leave": "seats",
        "colour-up": "seats",
        "toke": "seats",
        "rate": "rate",
        "note": "pit_log",
        "fill": "slip",
        "credit": "slip",
    },
    "Putting it right": {
        "fix": "fix",
        "undo": "corrections",
        "amend": "corrections",
        "flag": "corrections",
        "void": "corrections",
        "mispay": "corrections",
        "reverse": "corrections",
        "reassign": "players",
        "pay": "pit_log",
        "confirm": "audit",
    },
    "Running the pit": {
        "shift": Group("Open, hand over, close and list shifts.", "open handover close list show"),
        "table": Group(
            "Open, count, roll, close and mend tables; limits; the hand log.",
            "open show list count counts recount limits log roll close mend resume",
        ),
        "alert": Group("What needs a boss, until it is answered.", "list ack"),
        "dealer": Group("Rotate dealers, and see who is next and who is on a break.", "rotate list mend"),
        "slip": Group("Sign, void, recount and find fills and credits.", "sign void recount list show"),
        "marker": Group("Chips on a patron's credit.", "issue repay transfer settle list show"),
        "patron": Group(
            "Known players: credit, exclusion, personal details.",
            "add import credit edit rename exclude reinstate erase list show",
        ),
        "drop": Group("Count the drop boxes.", "count recount import"),
    },
    "Auditing": {
        "rounds": "rounds",
        "replay": "replay",
        "log": "log",
        "report": Group(
            "The shift, the day, and every other report.",
            "floor shift day hold exceptions slips markers cash chips balance journal staff ratings watch variances "
            "people",
        ),
        "tape": Group("Check a random sample of rounds against the surveillance tape.", "sample list check"),
        "audit": Group(
            "Reconcile, prove, explain and sign off.",
            "reconcile verify explain note review sign-off adjust seal export",
        ),
    },
    "Administering": {
        "staff": Group(
            "Hiring, roles, licences and PINs.", "add edit role dismiss erase pin reset-pin recover list show"
        ),
        "settings": Group("Thresholds, chips and lock-outs.", "show set"),
        "rules": Group("Rule sets, their house edge and their strategy.", "list show edge strategy"),
        "serve": "serve",
        "terminal": Group("The machines that may reach the server.", "add join list revoke rekey"),
        "simulate": "simulate",
        "backup": "db",
        "restore": "db",
        "copy": "db",
        "db": Group("The database's schema.", "upgrade"),
        "rebuild": "db",
        "doctor": "db",
    },
}


@cache
def paths() -> dict[str, str]:
    """Each command as it is typed, and its module."""
    found: dict[str, str] = {}
    for name, item in (entry for panel in MENU.values() for entry in panel.items()):
        if isinstance(item, Group):
            found |= {f"{name} {word}": f"cli.commands.{name}" for word in item.words.split()}
        else:
            found[name] = item if "." in item else f"cli.commands.{item}"
    return found


@cache
def verb(path: str) -> Verb:
    """A verb is known by how its first example begins."""
    verbs = (each for each in vars(import_module(paths()[path])).values() if isinstance(each, Verb))
    return next(each for each in verbs if f"{each.examples[0]} ".startswith(f"{path} "))


class Commands(Mapping[str, Any]):
    """Typer's table of a group's commands, which builds each on first use."""

    def __init__(self, panels: Mapping[str, Mapping[str, str | Group]], within: str = "") -> None:
        self.listed = {name: (item, panel or None) for panel, items in panels.items() for name, item in items.items()}
        self.within = within
        self.built: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self.built:
            item, panel = self.listed[name]
            self.built[name] = (
                _group(name, item, panel) if isinstance(item, Group) else verb(self.within + name).command(name, panel)
            )
        return self.built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.listed)

    def __len__(self) -> int:
        return len(self.listed)


def _group(name: str, group: Group, panel: str | None) -> CommandGroup:
    commands: Any = Commands({"": dict.fromkeys(group.words.split(), name)}, f"{name} ")
    return CommandGroup(name=name, commands=commands, help=group.help, rich_help_panel=panel)
