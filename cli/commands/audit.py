import os
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import asdict, replace

from cli.app.arguments import (
    Days,
    MaybeTable,
    Out,
    Reason,
    ShiftOption,
    ShiftOrDay,
    argument,
    flag,
    number,
    option,
)
from cli.app.options import SIGNED
from cli.app.reply import Reply
from cli.app.showing import asked, listing, made_now, presented, sections
from cli.app.verbs import verb
from cli.client.session import Session
from cli.render.document import Made
from cli.render.layouts import verification
from cli.render.reports import document
from engine.commands.adjustments import Adjust, SignOffMonth
from engine.commands.audit import AddNote, Confirm, Explain, ReviewGrants, SignOff
from engine.refusal import Refusal, Status, quoted
from engine.times import MONTH, read_day, read_month
from ledger.api.results.log import Verification
from ledger.api.results.report import Head, Heading, Report
from ledger.reports.proofs import ExportDay
from ledger.reports.reconcile import Reconcile
from ledger.reports.settings import ShowSettings
from ledger.reports.waiting import ListGrants, ListUnconfirmed

Key = Annotated[
    Path | None, option("--key", "FILE", "The signing key, made on first use. Default: PITBOOK_SEAL_KEY, or your own.")
]


@verb("audit reconcile", "audit reconcile 2026-12-25/swing", "audit reconcile 2026-12-25")
def reconcile(session: Session, shift: ShiftOrDay = None, out: Out = None) -> Reply:
    """Set the counts against the log, and say what could explain a variance. Default: the newest closed shift.

    Ends with status 4 on an unexplained variance, an uncounted box or an unfinished slip.
    """
    found = asked(session, Reconcile(shift), out)
    reply = presented(session, found, out)
    return reply if found.figures.reconciled else replace(reply, status=Status.FINDING)


@verb("audit verify", "audit verify --since seals/pitbook-812.seal", "audit verify --bundle 2026-12-25.zip")
def verify(
    session: Session,
    head: Annotated[
        list[str] | None, option("--head", "POSITION:HASH", "A head from a signed report, which must still be there.")
    ] = None,
    seal: Annotated[list[Path] | None, option("--seal", "FILE", "The same, from a seal.")] = None,
    since: Annotated[
        Path | None, option("--since", "FILE", "Check a seal, and verify only what came after it.")
    ] = None,
    shift: ShiftOption = None,
    bundle: Annotated[Path | None, option("--bundle", "FILE", "Verify an export, with no database.")] = None,
    signer: Annotated[
        str | None, option("--signer", "FINGERPRINT", "The seals' key. Default: any that was recorded.")
    ] = None,
    known: Annotated[
        list[str] | None, option("--known", "POSITION:HASH", "Stray entries that have been looked into, by their last.")
    ] = None,
    out: Out = None,
) -> Reply:
    """Prove the log: its chain, every command decided again, the books, the lookups and the guards.

    Only a head or a seal kept elsewhere can show a cut-off tail or a wholly rewritten log. Status 4 on any finding.
    """
    from cli.app import evidence
    from cli.render import save

    heads = [evidence.read_head(each) for each in head or ()]
    if bundle and (shift or since or seal or known):
        raise Refusal("usage", "A bundle is verified whole, against its own seal. It takes only --head and --signer.")
    if signer and not (bundle or seal or since):
        raise Refusal("usage", "--signer goes with --seal, --since or --bundle.")
    if out:
        save.checked(out.suffix)
    if bundle:
        found, sealed, day = evidence.verify_a_bundle(bundle, signer, heads)
        # With no database, only --signer can vouch for the key. Without it, this proves what a log with no seal does.
        signers = [sealed.signer] if signer else []
        reply = _verified(found, signers, day=day).warned([] if signer else [evidence.unvouched(sealed.signer)])
    else:
        looked_into = [evidence.read_head(each) for each in known or ()]
        found, signers = evidence.verify_the_log(session, shift, heads, seal or (), since, signer, looked_into)
        reply = _verified(found, signers)
    if out is None:
        return reply
    if bundle:
        made = Made(session.now(), "UTC")
        of = Heading(casino=sealed.casino, currency="minor units", training=False, controls=None, head=sealed.head)
    else:
        of, made = session.ask(ShowSettings()), made_now(session)
    report = replace(
        Report(figures=found, **{name: getattr(of, name) for name in Heading.__struct_fields__}),
        head=found.head or Head(0, ""),
        verdict=reply.text.partition("\n")[0],
        tone="bad" if found.findings else "good",
    )
    data = msgspec.to_builtins(reply.data)
    save.save(replace(document(report, made, verification.verification(report, signers=signers)), data=data), out)
    return replace(reply, data=data | {"file": str(out)}, text=f"{reply.text.rstrip()}\nSaved {out}")


def _verified(found: Verification, signers: list[str], **more: object) -> Reply:
    data = more | asdict(found) | {"verified": not found.findings, "signers": signers}
    count = len(found.findings) + found.unlisted
    lines = [
        f"Not verified: {count:,} {'findings' if count > 1 else 'finding'}." if count else "Verified: no findings.",
        f"{found.entries:,} entries from entry {found.first}; "
        f"{found.commands:,} commands and {found.rounds:,} {'round' if found.rounds == 1 else 'rounds'} decided again.",
        *(f"Sealed by the key {signer}" for signer in signers),
        *(f"Known: {flaw.detail}" for flaw in found.known),
        f"Last entry {found.head}",
        *(
            f"Once entry {flaw.position} has been looked into: --known {flaw.last}"
            for flaw in found.findings
            if flaw.last
        ),
    ]
    if not count:
        return Reply(data, "\n".join(lines))
    return replace(sections(data, [verification.flaws(found)]), text="\n".join(lines) + "\n", status=Status.FINDING)


@verb(
    'audit explain BJ1 --note "Surveillance: a loser was paid in round 41" --as ada',
    'audit explain --slip 7 --note "A stack was left at the cage" --as ada',
    "audit explain --ordinary 2026-12-25 --as ada",
    'audit explain BJ2 --concern unlogged-loss --note "The tape shows a run of luck" --as ada',
    takes=SIGNED,
)
def explain(
    session: Session,
    table: MaybeTable = None,
    note: Annotated[str | None, option("--note", "TEXT", "What happened. It stays in the log for good.")] = None,
    ordinary: Annotated[bool, flag("--ordinary", "All that keying errors account for, in a shift or a day.")] = False,
    concern: Annotated[
        str | None, option("--concern", "KIND", "Answer the concerns of this kind, or about this person.")
    ] = None,
    tray: Annotated[bool, flag("--tray", "Only the tray's variance.")] = False,
    box: Annotated[bool, flag("--box", "Only the box's.")] = False,
    slip: Annotated[int | None, number("--slip", "SERIAL", "A slip's variance, in place of a table's.")] = None,
    shift: Annotated[str | None, option("--shift", "SHIFT|DAY", "A shift, or a whole gaming day.")] = None,
) -> Reply:
    """Explain a variance. It stays in the figures, and no longer fails `audit reconcile`. For an auditor.

    Default shift: the newest closed one.
    """
    if note is None and not ordinary:
        raise Refusal("usage", "An explanation needs --note TEXT.")
    trays = None
    if ordinary and table and not shift:
        table, shift = None, table
    if ordinary:
        found = session.ask(Reconcile(shift)).figures
        shift, currency = found.shift, session.currency
        trays = tuple(
            (line.label, currency.read(str(line.tray_variance), signed=True))
            for line in found.tables
            if line.assessment == "ordinary"
        )
    only: Literal["tray", "box"] | None = None if tray == box else "tray" if tray else "box"
    said = "Within the range of keying errors" if note is None else note
    return Reply.recorded(session.record(Explain(said, table, slip, only, shift, concern, trays)))


@verb('audit note "Asked surveillance for BJ1 at 23:40" --as ada', takes=SIGNED)
def note(session: Session, text: Annotated[str, argument("TEXT", "The note.")], shift: ShiftOption = None) -> Reply:
    """Add a note to a shift's report, before or after its sign-off. For an auditor."""
    return Reply.recorded(session.record(AddNote(text, shift)))


@verb("audit review --list", "audit review --as ada", takes=SIGNED)
def review(session: Session, only_list: Annotated[bool, flag("--list", "Only show them.")] = False) -> Reply:
    """Review the open grants of authority, without waiting for a sign-off. For an established auditor.

    They are new staff, roles, PIN resets, credit limits, looser settings, new tables and new terminals.
    """
    if only_list:
        return listing(session, ListGrants())
    found = session.ask(ListGrants())
    receipt = session.record(ReviewGrants(found.head.position))
    return Reply.recorded(receipt, "\n".join(line.detail for line in found.figures.grants), grants=found.figures.grants)


@verb("confirm", "confirm dan --as bob", takes=SIGNED)
def confirm(
    session: Session, name: Annotated[str | None, argument("NAME", "Whose word. Default: list all.")] = None
) -> Reply:
    """Vouch for what has left the house on another person's word. For a boss or an auditor.

    That is results with no cards, riders, side bets, tokes, corrections, payments, comps and markers settled alone.
    """
    return listing(session, ListUnconfirmed()) if name is None else Reply.recorded(session.record(Confirm(name)))


@verb("audit sign-off 2026-12-25 --as ada", "audit sign-off 2026-12 --as ada", takes=SIGNED)
def sign_off(
    session: Session,
    day: Annotated[str | None, argument("DAY", "A gaming day, or a month. Default: the newest day.")] = None,
) -> Reply:
    """Sign off a gaming day whose shifts are final and whose findings are explained. It then never changes.

    It is also the review of that day's grants of authority, which `audit reconcile` lists.
    A month is signed off after all of its days, and then takes no more adjustments.
    """
    if day and MONTH.fullmatch(day):
        return Reply.recorded(session.record(SignOffMonth(read_month(day))))
    return Reply.recorded(session.record(SignOff(None if day is None else read_day(day))))


@verb(
    'audit adjust 2026-06-12 --table BJ1 --box 100 --reason "A note was stuck in the box" --sign mia --as ada',
    'audit adjust 2026-06-12 --slip 8 --reason "Keyed twice" --sign mia --as ada',
    takes=SIGNED,
)
def adjust(
    session: Session,
    day: Annotated[str, argument("DAY", "The gaming day that is signed off.")],
    reason: Reason,
    table: Annotated[str | None, option("--table", "TABLE", "The table that it is about.")] = None,
    box: Annotated[
        str | None, option("--box", "AMOUNT", "Cash found in its box, or with a minus, overcounted.")
    ] = None,
    cage: Annotated[str | None, option("--cage", "AMOUNT", "A shortage made good at the cage.")] = None,
    slip: Annotated[int | None, number("--slip", "SERIAL", "A fill or a credit that was keyed twice.")] = None,
    into: Annotated[str | None, option("--into", "MONTH", "Book it into the month that is being closed.")] = None,
) -> Reply:
    """Book what has come to light about a signed-off day. An auditor and a manager sign.

    That day's reports stay as they were signed, and mention it. A wrong one is undone by the opposite amount.
    """
    in_the_box, at_the_cage = (
        None if each is None else session.currency.parse(each, signed=True) for each in (box, cage)
    )
    month = None if into is None else read_month(into)
    return Reply.recorded(session.record(Adjust(read_day(day), reason, table, in_the_box, at_the_cage, slip, month)))


@verb("audit seal --out /mnt/offsite/seals", "audit seal --out /mnt/offsite/seals --record-key --as ada")
def seal(
    session: Session,
    out: Annotated[str, option("--out", "FILE|FOLDER", "Where to save it.")] = ".",
    key: Key = None,
    record: Annotated[bool, flag("--record-key", "First record the key as the casino's. For an auditor.")] = False,
) -> Reply:
    """Sign the head into a file to keep elsewhere. `audit verify --seal` then finds any rewriting up to here.

    A seal counts only if its key was recorded, or if `audit verify --signer` names it.
    """
    from cli.app import evidence

    if out.endswith("/") and not os.path.isdir(out):  # noqa: PTH112 (never raises)
        raise Refusal("cannot-write", f"There is no folder {quoted(out, 200)}. Make it first.")
    return _sealed(*evidence.seal_the_head(session, Path(out), key, record=record))


@verb("audit export 2026-12-25 --out 2026-12-25.zip")
def export(
    session: Session,
    day: Days = None,
    out: Annotated[Path | None, option("--out", "FILE.zip", "Default: pitbook-DAY.zip.")] = None,
    key: Key = None,
) -> Reply:
    """Write a sealed bundle of a day or a period for a regulator: entries, reports and the format's description.

    It has no PIN hash and no patron's name, and `audit verify --bundle` checks it with no database.
    """
    from cli.app import evidence
    from cli.render.cells import runs_of

    if out and out.suffix.lower() != ".zip":
        raise Refusal("usage", "A bundle is a ZIP file. End the name in .zip.")
    found = session.ask(ExportDay(day))
    reply = _sealed(*evidence.export(session, found, out or Path(f"pitbook-{found.period}.zip"), key))
    return reply.warned([f"{runs_of(found.not_signed_off)} is not signed off."] if found.not_signed_off else [])


def _sealed(path: Path, head: Head, signer: str) -> Reply:
    data = {"file": str(path), "head": head, "signer": signer, "warnings": []}
    return Reply(data, f"Saved {path}\nLast entry {head}\nSigner     {signer}")
