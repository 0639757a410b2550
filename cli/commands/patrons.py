from typing import Annotated

from cli.app.arguments import PatronId, argument, option
from cli.app.options import writes
from cli.app.reply import Reply
from cli.client.session import Podium
from engine.commands.patrons import ChangeDetails, EraseDetails, Exclude, Register, Reinstate, SetCredit
from ledger.auth.private import Private

Name = Annotated[str, option("--name", "NAME", "The person's name. It is kept outside the log, and can be erased.")]
Why = Annotated[str, option("--reason", "TEXT", "Why. It is a personal detail: kept outside the log, and erasable.")]


@writes('patron add P1 --name "Example Patron" --credit 5000 --as mia')
def add(
    podium: Podium,
    patron: PatronId,
    name: Name,
    credit: Annotated[str, option("--credit", "AMOUNT", "Their credit limit, which needs a manager.")] = "0",
) -> Reply:
    """Register a patron. The id stays in the log for good, so do not make it their name."""
    private = Private.of_patrons(names={patron: name})
    return Reply.recorded(podium.record(Register(patron, podium.amount(credit)), private))


@writes("patron credit P1 10000 --as mia")
def credit(
    podium: Podium, patron: PatronId, limit: Annotated[str, argument("AMOUNT", "The most that they may owe.")]
) -> Reply:
    """Set a patron's credit limit. For a manager."""
    return Reply.recorded(podium.record(SetCredit(patron, podium.amount(limit))))


@writes('patron rename P1 --name "Example Patron" --as bob')
def rename(podium: Podium, patron: PatronId, name: Name) -> Reply:
    """Correct a patron's name."""
    private = Private.of_patrons(names={patron: name})
    return Reply.recorded(podium.record(ChangeDetails(patron), private))


@writes('patron exclude P1 --reason "Self-exclusion" --as mia')
def exclude(
    podium: Podium,
    patron: PatronId,
    reason: Why,
) -> Reply:
    """Bar a patron from sitting, buying in and drawing credit."""
    private = Private.of_patrons(exclusions={patron: reason})
    return Reply.recorded(podium.record(Exclude(patron), private))


@writes('patron reinstate P1 --reason "The term has ended" --as mia')
def reinstate(podium: Podium, patron: PatronId, reason: Why) -> Reply:
    """Lift an exclusion. For a manager."""
    return Reply.recorded(podium.record(Reinstate(patron), Private.of_patrons(exclusions={patron: reason})))


@writes("patron erase P1 --as mia")
def erase(podium: Podium, patron: PatronId) -> Reply:
    """Erase a patron's personal details for good. The id, the money and any exclusion stay. For a manager."""
    return Reply.recorded(podium.record(EraseDetails(patron), Private(erases=True)))
