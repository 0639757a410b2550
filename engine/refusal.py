"""Every way that Pitbook says no. The codes are stable: programs are written against them."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import islice
from typing import Literal

from msgspec import Struct


class Status(IntEnum):
    DONE = 0
    BUG = 1
    BAD_INPUT = 2
    REFUSED = 3
    FINDING = 4
    UNAVAILABLE = 5


CODES: dict[Status, dict[str, str]] = {
    Status.BUG: {"bug": "Pitbook itself failed."},
    Status.BAD_INPUT: {
        "usage": "The command or its options are wrong.",
        "ambiguous-line": "A bare word could be a seat, a patron, a table or an amount.",
        "bad-amount": "An amount cannot be read, or has more decimals than the currency.",
        "bad-chips": "A list of chips cannot be read, or names a chip that the casino does not have.",
        "bad-name": "A name is empty, or has characters that names may not have.",
        "bad-text": "A reason or a note is empty, or has control characters.",
        "bad-time": "A time or a day cannot be read, or the clocks skipped or repeated it.",
        "bad-word": "This is not one of the words of a round.",
        "bad-rules": "A rule set has an unknown key or a value out of range.",
        "bad-setting": "A currency, a time zone or another setting is unknown or out of range.",
        "bad-pin": "A new PIN is too short, too long or too easy, has a control key, or was typed differently twice.",
        "bad-script": "A line of a script cannot be read, or is a command that a script cannot run.",
        "bad-sheet": "A sheet lacks a column, or has a cell that cannot be read.",
        "ambiguous-amount": "An amount in a sheet can be read in two ways.",
        "totals-differ": "A sheet's totals are not the sum of its rows.",
        "bad-key": "A signing key cannot be read.",
        "bad-seal": "A file is not a seal.",
        "bad-bundle": "A file is not an export bundle.",
        "too-large": "An amount, a text, a line or a file is past its stated limit.",
        "unreadable-file": "A file is missing, or is not text or a sheet.",
        "cannot-write": "An output file cannot be written.",
        "no-actor": "Nobody is named to act, and nobody is logged in.",
        "run-on-server": "The command works on the database itself, so it is run on the server's machine.",
        "cannot-listen": "The server cannot listen on this address.",
        "no-route": "The server has no such route, or the route does not take this method.",
    },
    Status.REFUSED: {
        # The round
        "out-of-order": "The round awaits something else.",
        "out-of-turn": "It is another seat's turn.",
        "round-over": "A word came after the settlement.",
        "bet-placed": "That spot already has that very bet.",
        "impossible-result": "The rules could not pay that result on that stake.",
        "no-bet": "The seat has no main bet.",
        "no-last-bets": "`same` has nothing to repeat, or is not the first bet.",
        "outside-limits": "A bet is outside the table's limits.",
        "not-in-chips": "An amount is zero, or the casino's chips cannot make it.",
        "not-offered": "The table's rules do not offer this bet.",
        "suit-needed": "A side bet looks at this card, so it needs its suit.",
        "cannot-insure": "Insurance is not open to this box, or not for this amount.",
        "cannot-take-even-money": "Even money is not open to this box.",
        "cannot-hit": "A split ace takes one card at this table.",
        "cannot-double": "The rules do not let this hand double, or not for this amount.",
        "cannot-split": "The rules do not let this hand split.",
        "cannot-surrender": "The rules do not let this hand surrender.",
        "contradicts-peek": "The hole card does not fit the peek.",
        "check-failed": "A `dealer=` or `staked=` check does not hold.",
        "virtual-shoe": "The shoe is virtual: it deals, and its cards cannot be keyed or taken back.",
        # The table
        "unknown-table": "No table has this name.",
        "table-open": "The table is open.",
        "table-closed": "The table is closed.",
        "mid-round": "A round is running.",
        "no-hand-log": "The table's hand log is off.",
        "bad-limits": "The minimum is above the maximum.",
        "dealer-busy": "The dealer is at another table.",
        "seat-taken": "Someone is in that seat.",
        "seat-empty": "Nobody is in that seat.",
        "no-box": "The table has no drop box that is waiting for this count.",
        "ambiguous-box": "A count, or a row of a sheet, could be for more than one of its table's drop boxes.",
        "no-change": "Things already are as the command would make them.",
        "outside-time": "A late entry is in the future, before the table last closed, or puts counts out of order.",
        # Corrections
        "nothing-to-undo": "No play call can be taken back.",
        "unknown-round": "The table has no round of this number.",
        "round-void": "The round is void.",
        "round-unfinished": "The words do not bring the round to its settlement.",
        "not-reversible": "The entry is not a buy-in, marker, repayment or toke that still stands.",
        "not-reassignable": "The entry names no player in a way that can be mended.",
        "whose-marker": "A marker was drawn in the sitting, and it is not settled who owes on it.",
        "unknown-count": "The table has no such count.",
        "too-late": "The table has closed or rolled, or the day or the month is signed off.",
        # Shifts and days
        "unknown-shift": "There is no such shift.",
        "unknown-day": "No shift opened on this gaming day.",
        "no-open-shift": "No shift is open, or none newer than the table's.",
        "shift-exists": "This gaming day already has a shift of this name.",
        "too-many-shifts": "Two shifts are already open.",
        "shift-stale": "The shift has run on past its gaming day, so no table may open in it.",
        "shift-closed": "The shift is closed.",
        "tables-open": "The shift still has open tables.",
        "nothing-to-explain": "There is no such variance.",
        "day-unfinished": "The day has an open shift, or a finding that is not explained.",
        # The tape
        "shift-open": "The shift has not closed, so it cannot be sampled yet.",
        "checks-waiting": "Tape checks of the shift still wait, so no more are drawn.",
        "nothing-to-sample": "The shift has no logged round that has not been drawn.",
        "unknown-check": "No tape check has this number.",
        "check-keyed": "The tape check is already keyed.",
        # Slips, patrons and markers
        "changed-meanwhile": "A seat or a round is no longer as the request was told it is.",
        "unknown-alert": "No open alert has this number.",
        "unknown-slip": "No slip has this serial number.",
        "slip-finished": "The slip is finished or void.",
        "unknown-patron": "No patron has this id.",
        "patron-exists": "A patron already has this id.",
        "under-age": "By their birth date, the patron is younger than the casino admits.",
        "patron-excluded": "The patron is excluded. The attempt is on the record.",
        "reason-needed": "The patron owes money or is in a large-cash report, so an erasure needs a reason.",
        "over-credit-limit": "The marker is more than the patron's credit allows.",
        "over-the-tray": "A payment is more than the tray could hold.",
        "not-owed": "The patron does not owe that much there.",
        "unknown-marker": "No marker has this serial number.",
        # Staff
        "unknown-staff": "Nobody on the staff has this name.",
        "staff-exists": "Someone on the staff already has this name.",
        "not-permitted": "The role may not do this.",
        "signature-needed": "A signature is missing, or out of its order.",
        "pin-needed": "There is no PIN in the environment, and no terminal to ask on.",
        "wrong-pin": "The PIN or the recovery code is wrong. The attempt is on the record.",
        "locked-out": "Too many wrong PINs have locked the name for a time.",
        "pin-swapped": "The stored hash of the PIN is not the one that the log names.",
        "dismissed": "This person has been dismissed.",
        "still-employed": "Only the details of someone who has been dismissed can be erased.",
        "last-manager": "The casino would be left with no manager.",
        # The server
        "not-enrolled": "This terminal has not joined the server, or it was revoked.",
        "wrong-server": "The server's key is not the one that this terminal pinned.",
        "bad-token": "The token is wrong, has expired, or has been used.",
        "unknown-terminal": "No terminal has this name.",
        "terminal-exists": "A terminal of this name is enrolled.",
        "read-only-terminal": "This terminal may only read.",
        "terminal-locked": "Too many wrong PINs have locked the terminal for a time.",
        "no-server": "The casino has no server yet.",
        "other-keys": "The server's keys are missing, or are not those that the log names.",
        "server-only": "Only the server may record.",
        # The log
        "id-reused": "This key was used for another request.",
        "unknown-position": "The log has no entry at this position, or has another one there.",
        "already-exists": "A database or a file is already there, and Pitbook will not write over it.",
    },
    Status.FINDING: {"damaged-entry": "An entry does not match its hash, or cannot be read."},
    Status.UNAVAILABLE: {
        "no-database": "There is no database there.",
        "not-pitbook": "The file or database is not Pitbook's.",
        "newer-database": "A newer release wrote the database, or an entry in it.",
        "upgrade-needed": "The database is from an earlier release, and must be upgraded.",
        "driver-missing": "PostgreSQL needs the `postgres` extra.",
        "database-unreachable": "The database or the server cannot be reached, or the connection was lost.",
        "database-busy": "Another terminal held the write lock for too long.",
        "database-read-only": "This user may not write to the database, or read this part of it.",
        "database-damaged": "The database's file or its lookup tables are damaged.",
        "database-replaced": "The database's file was replaced while it was in use, or has another file's -wal.",
        "unsafe-place": "The SQLite file is on a network drive, or has a second name.",
        "disk-full": "The disk is full, or refuses writes.",
        "too-many-requests": "This terminal has sent the server more requests than it takes in a second.",
        "report-failed": "The server's process for a report was killed, or stuck.",
        "other-release": "The server runs another release than this terminal.",
        "outcome-unknown": "The connection was lost during the commit. Repeat the command with its key.",
    },
}
_STATUS = {code: status for status, codes in CODES.items() for code in codes}


Remedy = Literal[
    "add-patron", "add-shift-column", "add-signer", "add-signer-or-flag", "add-terminal", "add-twin", "adjust",
    "adjust-how", "amend", "amend-how", "amend-or-void", "amend-whole", "another-auditor", "change-role", "choose-box",
    "choose-pin", "close-shift", "close-tables", "correct-otherwise", "count-box", "erase-with-a-reason", "explain",
    "finish-round", "give-both-limits", "give-limits", "give-pin", "give-reason", "give-terms", "install-newer", "join",
    "keep-bets", "key-late", "leave",
    "list-alerts", "transfer-markers",
    "list-counts", "list-entries", "list-findings", "list-markers", "list-rounds",
    "list-rules", "list-shifts", "list-slips", "list-staff", "list-tables", "list-terminals", "mend-opener",
    "mend-the-day", "review-grants", "mispay", "more-decimals", "name-actor", "name-box",
    "name-card", "name-patron", "name-round", "name-seat", "list-all-markers", "renew-licence",
    "book-today",
    "name-shift", "new-database", "note", "open-next-shift", "open-or-float", "open-shift", "open-table", "override",
    "pause-rating", "raise-credit", "rate", "reconcile", "recount-box", "recount-slip", "rekey", "reset-pin", "revoke",
    "rotate", "serve", "show-patron", "show-round", "show-settings", "show-table", "start-log", "store-rotation",
    "close-and-open", "give-real-terms", "name-dealer", "note-in-the-log", "open-and-recount", "retime-rotation",
    "say-what-was-paid", "void-or-stop-log",
    "end-rotation", "name-rotation", "rotate-or-store",
    "list-players", "mend-rating", "mend-visit",
    "keep-marker", "rate-again", "reassign", "reassign-boxes", "reassign-how", "reassign-swapped", "say-whose-marker",
    "another-checker", "list-checks", "read-again",
    "undo", "use-server", "verify", "void", "void-or-mispay", "waive", "whole-net",
    "close-table", "count-drop", "explain-box", "explain-opener", "explain-ordinary", "explain-slip", "explain-tray",
    "find-variances", "finish-slip", "import-again", "name-guest", "name-who-paid", "order-fill", "recount-cash",
    "recount-coupons", "recount-opener", "recount-received", "recount-tray", "rekey-first", "set-terms", "sign-slip",
    "check-disks", "copy", "copy-anew", "give-decimals", "list-lost", "listen-elsewhere", "mend-the-file",
    "more-tables", "name-backup", "name-bundle", "name-database", "name-folder", "name-key", "name-or-found",
    "name-seal", "new-key", "read-a-backup", "rebuild", "rebuild-if-sound", "repeat-later", "replace", "restore",
    "restore-safely", "run-on-server", "serve-the-rest", "upgrade", "upgrade-the-copy", "verify-all",
]  # fmt: skip
"""What would get past a refusal, or mend what a warning or a finding tells of. Each door words it for its own users."""


class Facts(Struct, frozen=True, omit_defaults=True):
    """What a program needs to act on a refusal or a warning, so that none has to read its sentence."""

    remedy: Remedy | None = None
    table: str | None = None
    round: int | None = None
    seat: int | None = None
    shift: str | None = None
    patron: str | None = None
    serial: int | None = None
    position: int | None = None
    file: str | None = None
    name: str | None = None
    """Whose signature, PIN or standing it is about."""
    roles: tuple[str, ...] = ()
    """Who could act or sign."""
    signed: int = 0
    """How many of those present have signed a slip so far."""
    early: tuple[str, ...] = ()
    """Those who would sign a slip before their turn."""
    expected: int | None = None
    given: int | None = None
    """The two figures that disagree: what the rules allow or the log holds, and what was keyed."""
    moves: tuple[str, ...] = ()
    """The decisions that are legal now."""
    prompt: str | None = None
    """What the round awaits."""
    words_lost: bool = False
    """Words that came earlier in the same call fell with it."""
    unknown_word: str | None = None
    """It is not a word of a round, nor close to one."""
    recorded: bool = False
    """The attempt itself goes on the record."""


_NO_FACTS = Facts()


class Refusal(Exception):
    """Its message names the cause and the figures involved."""

    def __init__(self, code: str, message: str, facts: Facts = _NO_FACTS) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.facts = facts
        self.status = _STATUS[code]

    def at(self, place: str) -> "Refusal":
        """The same refusal, of one part of something larger."""
        return Refusal(self.code, f"{place}: {self.message}", self.facts)


def quoted(text: str, most: int = 40) -> str:
    """What a user typed, short and harmless enough to repeat in a message."""
    return repr(text if len(text) <= most else text[:most] + "…")


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no name is close."""
    from difflib import get_close_matches

    spelled = {name.casefold(): name for name in islice(names, 5000)}
    close = get_close_matches(typed.casefold()[:100], spelled, n=3)
    return f" Did you mean {listed([spelled[key] for key in close], 'or')}?" if close else ""


def listed(items: Iterable[object], last: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
