"""Who may act, and who must sign."""

from collections.abc import Iterable
from datetime import datetime
from itertools import permutations

from engine.controls.independence import with_no_manager
from engine.log import Stamp, Write
from engine.pit import Pit
from engine.refusal import Facts, Refusal, listed
from engine.streams.staff import Person, Role
from engine.table.state import shift_of
from engine.table.table_events import AnyCorrection, moved_by
from engine.times import minutes_left

FLOOR_STAFF: tuple[Role, ...] = ("boss", "dealer")


def check_role(actor: Person, roles: tuple[Role, ...]) -> None:
    if not actor.may_be(*roles):
        raise Refusal(
            "not-permitted",
            f"{actor.name} is {titles(actor.roles)}, and this is for {listed(map(a, roles), 'or')}.",
            Facts("name-actor", name=actor.name, roles=roles),
        )


def check_the_sum_of_corrections(pit: Pit, writes: list[Write], stamp: Stamp) -> None:
    for write in writes:
        if isinstance(event := write.events[0], AnyCorrection) and (moves := moved_by(event)):
            shift = pit.shift(shift_of(write.stream))
            before = with_no_manager(
                pit, [mend for stream in shift.openings for mend in pit.opening(stream).tallies.mends]
            )
            name = max(stamp.people, key=before.__getitem__)
            show, most = pit.casino.currency.show, pit.casino.settings.manager_above
            if before[name] + moves > most:
                in_all = f"{name}'s corrections in this shift would come to {show(before[name] + moves)}"
                need(pit, stamp, "manager", f"{in_all}, more than {show(most)}, so this one")


def in_good_standing(person: Person, now: datetime) -> Person:
    if person.dismissed:
        raise Refusal(
            "dismissed", f"{person.name} has been dismissed, and can neither act nor sign.", Facts(name=person.name)
        )
    if minutes := minutes_left(person.locked_until, now):
        raise Refusal(
            "locked-out",
            f"{person.name} is locked out for {minutes} more minutes, after too many wrong PINs.",
            Facts("reset-pin", name=person.name),
        )
    return person


def a(role: str) -> str:
    if role == "surveillance":
        return "a surveillance officer"
    return f"an {role}" if role[0] in "aeiou" else f"a {role}"


def titles(roles: Iterable[Role]) -> str:
    return listed(map(a, roles))


def signed_as(pit: Pit, stamp: Stamp, *roles: Role) -> list[str]:
    return [name for name in stamp.people if pit.person(name).may_be(*roles)]


def need(pit: Pit, stamp: Stamp, role: Role, why: str = "This") -> None:
    if not signed_as(pit, stamp, role):
        raise Refusal("signature-needed", f"{why} needs {a(role)}'s signature.", Facts("add-signer", roles=(role,)))


def need_apart(pit: Pit, stamp: Stamp, *places: tuple[Role, ...]) -> None:
    """Each place needs one of its roles, and whoever has several roles still signs in one place only."""
    people = map(pit.person, stamp.people)
    for signers in permutations(people, len(places)):
        if all(person.may_be(*roles) for person, roles in zip(signers, places, strict=True)):
            return
    raise Refusal(
        "signature-needed",
        f"This is signed by {titles(roles[-1] for roles in places)}, and they must be different people.",
        Facts("add-signer", roles=tuple(dict.fromkeys(role for roles in places for role in roles))),
    )


def need_boss_and_dealer(pit: Pit, stamp: Stamp, table: str, dealer: str) -> None:
    need(pit, stamp, "boss")
    if dealer not in stamp.people:
        raise Refusal(
            "signature-needed",
            f"This needs the signature of {table}'s dealer.",
            Facts("add-signer", table=table, name=dealer, roles=("dealer",)),
        )
    need_beside(pit, stamp, dealer, "boss")


def need_beside(pit: Pit, stamp: Stamp, dealer: str, role: Role) -> None:
    if signed_as(pit, stamp, role) == [dealer]:
        raise Refusal(
            "signature-needed",
            f"{dealer} signs this as the dealer, so someone else must sign as the {role}.",
            Facts("add-signer", roles=(role,)),
        )


def need_correction_signed(pit: Pit, stamp: Stamp, moves: int, *, past_a_count: bool) -> None:
    need(pit, stamp, "boss", "A correction")
    if len(signed_as(pit, stamp, *FLOOR_STAFF)) < 2:
        raise Refusal(
            "signature-needed",
            "A correction needs a second signature: a dealer's, a boss's or a manager's.",
            Facts("add-signer", roles=FLOOR_STAFF),
        )
    if past_a_count:
        need(pit, stamp, "manager", "This correction reaches back past a count, so it")
    need_manager_if_large(pit, stamp, moves)


def need_manager_if_large(pit: Pit, stamp: Stamp, moves: int) -> None:
    show, most = pit.casino.currency.show, pit.casino.settings.manager_above
    if moves > most:
        need(pit, stamp, "manager", f"This correction moves {show(moves)}, more than {show(most)}, so it")
