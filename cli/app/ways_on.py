"""A refusal in words. The service says what is wrong, and this adds the command or the option that gets past it."""

from msgspec.structs import asdict

from engine.blackjack import spots
from engine.refusal import Facts, Refusal, Remedy, listed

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
    "key-late": "--happened is for what is keyed late, from paper.",
    "leave": "If they have gone, `pitbook leave {table} {seat}`.",
    "list-checks": "`pitbook tape list` shows those that wait.",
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
    "store-rotation": "Store one like this: `pitbook dealer rotate --store BJ1 BJ2 break=NAME`.",
    "undo": "Play it out, or `pitbook undo {table}`.",
    "use-server": "Give its address: --db https://HOST:PORT. If no terminal is left, `pitbook terminal rekey` on the "
    "server's machine lets anyone write again.",
    "verify": "`pitbook audit verify` shows how far the damage goes.",
    "void": "`pitbook void` cancels the round.",
    "void-or-mispay": "Use `pitbook void` or `pitbook mispay`.",
    "waive": "If it happened and it stands, a boss adds --override and --reason.",
    "whole-net": "--net is the whole of what the seat really gained.",
}
_MAY_HAVE_RECORDED = ("outcome-unknown", "cannot-write")


def worded(refusal: Refusal, *, records: bool = False, prompt_in_view: str | None = None) -> str:
    """`records` is whether the command was meant to record something."""
    facts = refusal.facts
    way_on = _way_on(facts)
    text = refusal.message + (way_on if way_on[:1] in ("", "\n") else f" {way_on}")
    if facts.prompt not in (None, prompt_in_view):
        text += f"\n{facts.prompt}"
    if facts.words_lost:
        text += "\nThe words before it do not stand either, so key the whole call again."
    if records and not facts.recorded and refusal.code not in _MAY_HAVE_RECORDED:
        text += " Nothing was recorded."
    return text


def _way_on(facts: Facts) -> str:
    if facts.remedy is None:
        return ""
    early = f", or leave out {listed(facts.early)} for now" if facts.early else ""
    worded_facts = {"name": facts.name or "NAME", "early": early, "seat": spots.name(facts.seat or 0)}
    return WAYS_ON[facts.remedy].format_map(asdict(facts) | worded_facts)
