from typing import Annotated

from msgspec.structs import asdict

from cli.app.arguments import argument
from cli.app.reply import Reply, to_json
from cli.app.showing import sections
from cli.app.verbs import verb
from cli.client.session import Session
from cli.importers.rule_sets import rule_set
from cli.render.document import Column, Figures, Grid, columns
from engine.blackjack.rules import ALLOWED, PRESETS, Rules
from ledger.analysis.odds import odds_of

RuleSet = Annotated[str, argument("PRESET|FILE", "A preset, such as house, or a TOML file.")]


def _differences(rules: Rules) -> list[str]:
    house = asdict(PRESETS["house"])
    return [f"{option}={to_json(setting)}" for option, setting in asdict(rules).items() if setting != house[option]]


@verb("rules list")
def list_rules(session: Session) -> Reply:
    """List the presets, and how each differs from the house game."""
    lines = [{"name": name, "differences": _differences(rules)} for name, rules in PRESETS.items()]
    note = 'Your own rule set is a TOML file: extends = "house", then any of the keys of `pitbook rules show house`.'
    return sections(
        {"rule_sets": lines}, [Grid("Rule sets", columns(name="Preset", differences="Against house"), lines, note=note)]
    )


@verb("rules show vegas", "rules show my-rules.toml")
def show(session: Session, rules: RuleSet) -> Reply:
    """Show every option of a preset or a rule file."""
    name, read = rule_set(rules)
    lines = [
        {"key": option, "value": to_json(setting), "takes": ALLOWED[option]} for option, setting in asdict(read).items()
    ]
    return sections({"name": name, "rules": read}, [Grid(f"Rules: {name}", columns("key", "value", "takes"), lines)])


@verb("rules edge house")
def edge(session: Session, rules: RuleSet) -> Reply:
    """The house edge under basic strategy off a fresh shoe, by exact analysis. It needs no database."""
    name, read = rule_set(rules)
    odds = odds_of(read)
    sides = {side: round(100 * edge, 4) for side, edge in odds.side_edges.items()}
    data = {
        "rules": name,
        "house_edge_percent": round(100 * odds.edge, 4),
        "standard_deviation": round(odds.deviation, 4),
        "insurance_edge_percent": round(100 * odds.insurance_edge, 4),
        "side_bet_edges_percent": sides,
    }
    figures = Figures(
        f"House edge: {name}",
        [
            ("Main bet", f"{100 * odds.edge:.3f}%"),
            *((f"{side.capitalize()} side bet", f"{edge:.2f}%") for side, edge in sides.items()),
            ("Insurance", f"{100 * odds.insurance_edge:.2f}%"),
            ("Standard deviation", f"{odds.deviation:.3f} bets a hand"),
        ],
        "Under total-dependent basic strategy, off a fresh shoe.",
    )
    return sections(data, [figures])


@verb("rules strategy house")
def strategy(session: Session, rules: RuleSet) -> Reply:
    """The basic strategy chart of a rule set."""
    name, read = rule_set(rules)
    chart = odds_of(read).chart()
    parts = {
        title: part for title, part in {"Hard": chart.hard, "Soft": chart.soft, "Pair": chart.pairs}.items() if part
    }
    grids = [
        Grid(
            "",
            [Column("hand", title), *(Column(up, up) for up in chart.ups)],
            [{"hand": hand, **dict(zip(chart.ups, codes, strict=True))} for hand, codes in part.items()],
        )
        for title, part in parts.items()
    ]
    data = {
        "rules": name,
        "ups": chart.ups,
        "hard": chart.hard,
        "soft": chart.soft,
        "pairs": chart.pairs,
        "legend": chart.legend,
    }
    return sections(
        data, [Figures(f"Basic strategy: {name}, by the dealer's up card", list(chart.legend.items())), *grids]
    )
