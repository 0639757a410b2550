"""A concern's grounds in words. None accuses anybody."""

from collections.abc import Iterable, Mapping

from engine.money import Currency
from engine.refusal import listed
from engine.streams.day import Concern, Ground
from engine.table.state import label

_UNLIKELY = (
    "That is too unlikely to pass unchecked: the evidence against fair play is {odds:,} to 1. "
    "Watch {table} round {round} first."
)

_GUESSES = (
    "Of {decisions:,} decisions by {name} that depended on the hole card, {right:,} suited it, and chance would give "
    "{expected:,}. The evidence that they knew it is {odds:,} to 1."
)

_SAID = {
    "tape-differs": "The tape differs by {amount} from what {about} keyed, in {checks}, and the tray does not show it.",
    "hole-card": _GUESSES + " Watch {table} while {dealer} deals.",
    "unlikely-results keyer": "Players won {amount} in {rounds} keyed by {about}{since}. " + _UNLIKELY,
    "unlikely-results dealer": "Players won {amount} in {rounds} dealt by {name}{since}, and {about} keyed the most of "
    "it. " + _UNLIKELY,
    "unlikely-results player": "The player {name} won {amount} in {rounds}{since}, and {about} keyed the most of it. "
    + _UNLIKELY,
    "players-chips missing": "At {table}, {names} left with {amount} less than the log gives them. {about} keyed it.",
    "players-chips unbacked": "At {table}, {amount} rests on bets by {names} of chips that the log never saw them get. "
    "{about} keyed them.",
    "players-chips unseen": "At {table}, {names} won {amount}, and no second person saw what they left with. "
    "{about} keyed it.",
    "players-chips brought": "At {table}, {names} won {amount} with chips that they brought, and no second person saw "
    "what they left with. {about} keyed it.",
    "players-chips marker": "The {about} drew {amount} on markers at {table}, and staked {staked} in all.",
    "one-word": "{amount} left the house on the word of {about} alone, and nobody has confirmed it: {outlays}.",
    "counts-cancel": "{place} was short at one count and over at another, so {amount} cancels out.",
    "shortage-vanished": "{place} would be {amount} shorter but for a recount, a late entry or a round keyed again.",
    "within-tolerance": "{place}'s {case} is off by {amount}. That is within the tolerance, and not ordinary.",
    "voided-in-transit": "The {case} on slip {about} was voided after its {amount} had set out.",
    "unlogged-loss": "{place} lost {amount} with no hand log to check it by.",
    "far-from-usual drop": "{place}'s drop was {now}, far below its usual {usual}.",
    "far-from-usual hold": "{place}'s win was {now}, far below the {usual} that its usual hold would give.",
    "uncounted-float filled": "{table} has been closed since {since}, and was sent {moved}. Nobody has counted the "
    "{amount} that it should hold.",
    "uncounted-float idle": "{table} has been closed since {since}, and nobody has counted its {amount} since.",
    "settlement": "{about} has settled markers of {amount} since {since}, with no second person.",
    "auditor-worked": "{about} is an auditor, and worked the shift.",
    "grant staff": "{by} hired {names}.",
    "grant role": "{by} gave a new role to {names}.",
    "grant pin": "{by} reset the PIN of {names}.",
    "grant word": "{by} confirmed the word of {names}.",
    "grant credit": "{by} raised the credit of {names}.",
    "grant patron": "{by} lifted the exclusion of {names}.",
    "grant setting": "{by} loosened {names}.",
    "grant table": "{by} opened {names} for the first time.",
    "grant terminal": "{by} added the terminal {names}.",
}
_OUTLAYS = {
    "results": "in results with no cards, riders and side bets",
    "overrides": "in rounds with an override",
    "corrections": "in corrections",
    "tokes": "in tokes",
    "payments": "in rulings and goodwill",
    "comps": "in comps from ratings",
    "adjustments": "in adjustments",
    "settlements": "in markers settled at the cage",
}


def outlays(word: Iterable[tuple[str, int]], currency: Currency) -> str:
    return listed(f"{currency.show(amount)} {_OUTLAYS.get(name)}" for name, amount in word)


def of_guesses(facts: Mapping[str, int | str]) -> str:
    return _GUESSES.format_map(facts)


def of_a_ground(ground: Ground, currency: Currency, shift: str = "") -> str:
    sums = {name: currency.show(amount) for name, amount in ground.sums.items()}
    facts = dict(ground.facts)
    if ground.kind == "unlikely-results":
        facts["rounds"] = "1 round" if facts["rounds"] == 1 else f"{facts['rounds']:,} rounds"
        facts["since"] = "" if facts["since"] == shift else f" since {facts['since']}"
    said = _SAID.get(f"{ground.kind} {ground.case}") or _SAID[ground.kind]
    return said.format_map(
        {
            "about": ground.about,
            "case": ground.case,
            "table": ground.table,
            "place": label(ground.about) if ground.about.startswith("table/") else "",
            "amount": currency.show(ground.amount),
            "outlays": outlays(ground.sums.items(), currency),
            **sums,
            **facts,
        }
    )


def of_a_concern(concern: Concern, currency: Currency) -> str:
    return concern.detail or " ".join(of_a_ground(ground, currency, concern.shift) for ground in concern.grounds)
