"""Remedies as the command line words them. The service says what is wrong, and this adds the command or the option."""

from collections.abc import Sequence

from msgspec import UnsetType
from msgspec.structs import asdict, replace

from engine.blackjack import spots
from engine.refusal import Facts, Refusal, Remedy, listed
from ledger.api.results.receipts import Answer, Receipt
from ledger.api.warning_codes import CodedWarning

WAYS_ON: dict[Remedy, str] = {
    "add-patron": "`pitbook patron list NAME` finds an id, and `pitbook patron add` makes one.",
    "add-shift-column": "If later boxes really hold the same, give --shift, or key them with `pitbook drop count`.",
    "add-signer": "Add --sign {name}{early}.",
    "add-signer-or-flag": "Add --sign NAME, or `pitbook flag {table}` for a boss and play on.",
    "add-terminal": "A manager gets a new one with `pitbook terminal add NAME`.",
    "add-twin": "Format the column as text, with the id as it is known. "
    "If it is someone else, `pitbook patron add` them first.",
    "adjust": "`pitbook audit adjust` books money that has come to light, and `pitbook audit note` adds a note.",
    "adjust-how": "Give --table and --box AMOUNT, or --cage AMOUNT, or --slip SERIAL.",
    "amend": "If it played, `pitbook amend`.",
    "amend-how": "Give the round's words, or --seat and --stake, or --card KEYED=REAL.",
    "amend-or-void": "Use `pitbook amend` or `pitbook void`.",
    "amend-whole": "`pitbook undo` takes back the latest round's calls. For an earlier one, give all its words.",
    "another-auditor": "Another auditor must do it.",
    "another-checker": "Another auditor must do it, or someone in surveillance.",
    "review-grants": "{name} can review it with `pitbook audit review --as {name}`.",
    "book-today": "Leave out --into to book it today.",
    "change-role": "Choose another, or use `pitbook staff role`.",
    "choose-box": "Say which with --shift, or with date and shift columns. `pitbook drop count` keys a single box.",
    "choose-pin": "",
    "close-shift": "First `pitbook shift close`.",
    "close-tables": "`pitbook table close` each, or `pitbook table roll` it into a newer shift.",
    "correct-otherwise": "`pitbook log --money` lists those. A round takes amend, void or mispay, a count a recount, "
    "and a slip `slip void` or `slip recount`.",
    "count-box": "Use `pitbook drop count`.",
    "erase-with-a-reason": "The law may ask you to keep their name. To erase it all the same, add --reason TEXT.",
    "explain": "An auditor explains the variance with `pitbook audit explain`. What a player is still owed is paid "
    "with `pitbook pay`.",
    "finish-round": "Play it out, or `pitbook void {table} --round {round}`.",
    "give-both-limits": "Give --min and --max.",
    "give-limits": "Give a new --min or --max.",
    "give-pin": "Give the PIN again.",
    "give-reason": "Add --reason TEXT.",
    "give-terms": "Give them like this: --game roulette --pace 38 --edge 2.7.",
    "install-newer": "Install the newer Pitbook that wrote it.",
    "join": "A manager gives a token with `pitbook terminal add NAME`, for `pitbook terminal join URL` here.",
    "keep-bets": "A boss lets the seated players keep their bets with `pitbook table limits TABLE --seated-keep`.",
    "list-players": "`pitbook players` shows where everyone is.",
    "mend-rating": "While they are seated, `pitbook rate {table} SEAT AMOUNT --reason TEXT` mends their rating.",
    "mend-visit": "To mend a sitting that has ended, add --reason TEXT.",
    "keep-marker": "With --markers keep it stays {patron}'s, for the cage to settle.",
    "rate-again": "Give each of them the right one with `pitbook rate {table}`.",
    "reassign": "If that is the wrong patron, `pitbook reassign {table} {seat}` mends it.",
    "reassign-boxes": "If all of it was another's, `pitbook reassign {table} {patron}`. If only this box is, "
    "`pitbook leave {table} {seat} --box-only`, seat the right player, and reassign each buy-in with --entry.",
    "reassign-how": "For example `pitbook reassign BJ1 3 --to P2`, or `pitbook reassign --entry 214 --to P2`.",
    "reassign-swapped": "If two players were swapped, first reassign one of them with --guest TEXT.",
    "say-whose-marker": "Check whose signature it bears. Add --markers move, or --markers keep if {patron} signed it.",
    "key-late": "--happened is for what is keyed late, from paper.",
    "leave": "If they have gone, `pitbook leave {table} {seat}`.",
    "list-checks": "`pitbook tape list` shows those that wait.",
    "list-all-markers": "`pitbook marker list --all` lists them.",
    "transfer-markers": "Hand them over, or take them to the cage: `pitbook marker transfer --patron {patron}`.",
    "list-alerts": "`pitbook alert list` has those that wait.",
    "list-counts": "`pitbook table counts {table}` lists them.",
    "list-entries": "`pitbook log` lists them.",
    "list-findings": "`pitbook audit reconcile {shift}` lists its findings, and --shift names another shift.",
    "list-markers": "`pitbook marker list` shows what is in the pit and what is at the cage.",
    "list-rounds": "`pitbook rounds {table}` lists them.",
    "list-rules": "`pitbook rules show house` lists them all.",
    "list-shifts": "`pitbook shift list` shows the shifts and their days.",
    "list-slips": "`pitbook slip list` shows those that wait.",
    "list-staff": "`pitbook staff list` shows who is.",
    "list-tables": "`pitbook table list` shows the tables.",
    "list-terminals": "`pitbook terminal list` shows them.",
    "mend-opener": "To mend that, add --opener.",
    "mend-the-day": "Use `pitbook drop recount`, `table recount` or `slip void --twice`.",
    "mispay": "If that is what was really paid, key what was due, and then `pitbook mispay`.",
    "more-decimals": "A casino that needs more is founded with `pitbook init --decimals N`.",
    "name-actor": "Name who acts with --as.",
    "name-box": "Say which with --shift, and where the table reopened within that shift, with --opening 1 or 2.",
    "name-card": "Say which with --seat (0 is the dealer), or with --nth.",
    "name-patron": "Give more of the name, or the id with --patron.",
    "name-round": "Give --round, or --goodwill if nothing was owed. `pitbook rounds {table}` finds a round.",
    "name-seat": "Give --seat.",
    "name-shift": "Name its shift with --shift.",
    "new-database": "To start another, name it with --db.",
    "note": "Only `pitbook audit note` can add to it now.",
    "open-next-shift": "First `pitbook shift open NAME`.",
    "open-or-float": "`pitbook table open {table}` opens it again. To change its float meanwhile, add --closed.",
    "open-shift": "First `pitbook shift open day`.",
    "open-table": "`pitbook table open {table}` opens it again.",
    "override": "A boss can let it stand with --override.",
    "pause-rating": "For a player who sits out, give --pause.",
    "raise-credit": "A manager can raise it with `pitbook patron credit {patron} AMOUNT`, with --today for one day.",
    "rate": "`pitbook rate {table} SEAT --average AMOUNT` rates its players.",
    "read-again": "If that was wrong, an auditor and a second person key it again, with --reason and --sign.",
    "reconcile": "\n`pitbook audit reconcile SHIFT` shows each, with the way on.",
    "recount-box": "`pitbook drop recount {table}` mends a miscount.",
    "recount-slip": "`pitbook slip recount` mends what was received, the opposite slip sends chips back, and "
    "`pitbook slip void --twice` cancels one that was keyed twice.",
    "rekey": "Copy the folder of keys from the server or its backup. If it is lost, or the certificate has a new key, "
    "a manager runs `pitbook terminal rekey`.",
    "reset-pin": "A manager can run `pitbook staff reset-pin {name}`.",
    "revoke": "To enrol another machine under its name, first `pitbook terminal revoke {name}`.",
    "rotate": "First `pitbook dealer rotate {table}=NAME`.",
    "serve": "First `pitbook terminal add NAME` or `pitbook serve`, on the server's machine.",
    "show-patron": "See `pitbook patron show {patron}`.",
    "show-round": "`pitbook replay TABLE ROUND` shows its cards.",
    "show-settings": "`pitbook settings show` lists them.",
    "show-table": "`pitbook table show {table}` shows who is where.",
    "start-log": "`pitbook table log {table} on` starts it, with a count.",
    "close-and-open": "`pitbook table close {table}`, and open it again.",
    "give-real-terms": "Give the --game, --rules, --shoe or --log that it really has.",
    "name-dealer": "Name who deals it now with --dealer.",
    "note-in-the-log": "`pitbook note TEXT --table {table}` tells the auditor.",
    "open-and-recount": "`pitbook table recount {table}` mends its closer, and `pitbook table open {table}` starts it "
    "again, with a new box.",
    "retime-rotation": "Once the new dealer is there, `pitbook dealer mend {table} --first-round NUMBER` gives the "
    "earlier rounds back.",
    "say-what-was-paid": "Add --paid right if the dealer paid by the right rules, or --paid keyed if the chips went as "
    "they were keyed.",
    "void-or-stop-log": "`pitbook void` what was never dealt here, or `pitbook table log {table} off` from now on.",
    "end-rotation": "A table is in one only. First store the other without it, or `pitbook dealer rotate --end TABLE`.",
    "name-rotation": "Name a table of each that moves on: `pitbook dealer rotate TABLE`.",
    "rotate-or-store": "Name its next dealer, as in {table}=NAME, or store one with `pitbook dealer rotate --store`.",
    "store-rotation": "Store one like this: `pitbook dealer rotate --store BJ1 BJ2 break=NAME`.",
    "undo": "Play it out, or `pitbook undo {table}`.",
    "use-server": "Give its address: --db https://HOST:PORT. If no terminal is left, `pitbook terminal rekey` on the "
    "server's machine lets anyone write again.",
    "verify": "`pitbook audit verify` shows how far the damage goes.",
    "void": "`pitbook void` cancels the round.",
    "void-or-mispay": "Use `pitbook void` or `pitbook mispay`.",
    "waive": "If it happened and it stands, a boss adds --override and --reason.",
    "whole-net": "--net is the whole of what the seat really gained.",
    # After something that was recorded or found
    "close-table": "Next: pitbook table close {table}",
    "count-drop": "Next: pitbook drop count {table}",
    "explain-box": "Next: pitbook audit explain {table} --box --shift {shift} --note TEXT --as NAME, or for a "
    "miscount, drop recount",
    "explain-opener": "Next: pitbook audit explain {table} --tray --shift {shift} --note TEXT --as NAME, or table "
    "recount --opener",
    "explain-ordinary": "Next: pitbook audit explain --ordinary --shift {shift} --as NAME",
    "explain-slip": "Next: pitbook audit explain --slip {serial} --note TEXT --as NAME, or slip recount",
    "explain-tray": "Next: pitbook audit explain {table} --tray --shift {shift} --note TEXT --as NAME, or for a "
    "miscount, table recount",
    "find-variances": "Any variances are in `pitbook audit reconcile`.",
    "finish-slip": "Next: pitbook slip sign {serial}, or slip void {serial}",
    "import-again": "If that holds the same amount, import the sheet again with its --shift.",
    "name-guest": "To name them: pitbook seat {table} SEAT --patron ID",
    "name-who-paid": "If one person brought it: pitbook reverse {position}, and key it with --patron or --seat.",
    "order-fill": "`pitbook fill {table} --chips …` asks for more.",
    "recount-cash": "If that is a miscount: pitbook drop recount {table} --shift {shift}",
    "recount-coupons": "If that is a miscount: pitbook drop recount {table} --shift {shift} --coupons AMOUNT",
    "recount-opener": "If it is a miscount: pitbook table recount {table} --opener",
    "recount-received": "If that is mis-keyed: pitbook slip recount {serial}",
    "recount-tray": "If that is a miscount: pitbook table recount {table}",
    "rekey-first": "To add one, first `pitbook terminal rekey` on the server.",
    "set-terms": "A manager gives them: pitbook settings set --game --pace --edge",
    "sign-slip": "Next: pitbook slip sign {serial} --as {name}",
    # About a database, a file or the machine
    "check-disks": "Run `pitbook doctor`, and check both disks.",
    "copy": "For a URL, use `pitbook copy`.",
    "copy-anew": "Run `pitbook audit verify`. `pitbook copy` makes a database with the guards in place.",
    "give-decimals": "Say how many with --decimals.",
    "list-lost": "`pitbook log --from {position} --db {file}` lists them.",
    "listen-elsewhere": "Give another with --listen.",
    "mend-the-file": "Keep the file, and run `pitbook audit verify`. `pitbook rebuild` mends the lookups, and "
    "`pitbook restore --replace` brings back a backup.",
    "more-tables": "Raise --tables.",
    "name-backup": "Name one that `pitbook backup` made.",
    "name-bundle": "Name a file made by `pitbook audit export`.",
    "name-database": "Name the right one with --db.",
    "name-folder": "Name another folder with --out.",
    "name-key": "Name another with --key. For a new file, a key is made.",
    "name-or-found": "Name yours with --db or PITBOOK_DB, start one with `pitbook init`, or try `pitbook demo`.",
    "name-seal": "Name a file made by `pitbook audit seal`.",
    "new-key": "Give another --id.",
    "read-a-backup": "A copy made by `pitbook backup` can be read anywhere.",
    "rebuild": "`pitbook rebuild` remakes the lookups from the log.",
    "rebuild-if-sound": "If the log is sound, `pitbook rebuild` mends it.",
    "renew-licence": "A manager records a new one with `pitbook staff edit {name} --expires DATE`.",
    "repeat-later": "When the server is back, repeat the command with the same --id, or look at `pitbook log`.",
    "replace": "With --replace, what is there is moved aside and kept.",
    "restore": "To play on, `pitbook restore` it.",
    "restore-safely": "`pitbook restore FILE --replace` is the safe way to go back to a backup.",
    "run-on-server": "Run it on the server's machine, with the database's own address in --db.",
    "serve-the-rest": "`pitbook serve` lets other machines in.",
    "upgrade": "Back it up, then `pitbook db upgrade`.",
    "upgrade-the-copy": "It needs `pitbook db upgrade` before it is used.",
    "verify-all": "`pitbook audit verify` checks the whole log.",
}
_MAY_HAVE_RECORDED = ("outcome-unknown", "cannot-write")


def worded(refusal: Refusal, *, records: bool = False, prompt_in_view: str | None = None) -> str:
    """`records` is whether the command was meant to record something."""
    facts = refusal.facts
    text = with_way_on(refusal.message, facts)
    if facts.prompt not in (None, prompt_in_view):
        text += f"\n{facts.prompt}"
    if facts.words_lost:
        text += "\nThe words before it do not stand either, so key the whole call again."
    if records and not facts.recorded and refusal.code not in _MAY_HAVE_RECORDED:
        text += " Nothing was recorded."
    return text


def with_way_on(text: str, facts: Facts | UnsetType | None) -> str:
    if not facts or facts.remedy is None:
        return text
    early = f", or leave out {listed(facts.early)} for now" if facts.early else ""
    worded_facts = {"name": facts.name or "NAME", "early": early, "seat": spots.name(facts.seat or 0)}
    way_on = WAYS_ON[facts.remedy].format_map(asdict(facts) | worded_facts)
    return text + (way_on if way_on[:1] in ("", "\n") else f" {way_on}")


def worded_warnings(warnings: Sequence[CodedWarning]) -> list[str]:
    return [with_way_on(warning.message, warning.facts) for warning in warnings]


def worded_answer(answer: Answer) -> Answer:
    """One that an earlier release kept has its ways on in its sentences."""
    if answer.coded_warnings:
        answer = replace(answer, warnings=worded_warnings(answer.coded_warnings))
    if isinstance(answer, Receipt) and answer.ways_on:
        lines = (
            with_way_on(line, answer.ways_on.get(number)) for number, line in enumerate(answer.message.split("\n"))
        )
        return replace(answer, message="\n".join(lines))
    return answer
