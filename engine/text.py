"""The names and free text that people type, checked before they reach the log."""

import re
import unicodedata

from engine.refusal import Refusal, quoted

MAX_NAME = 32
MAX_TEXT = 1000
MAX_ACCOUNT_CODE = 200

_STAFF_NAME = re.compile(r"\w+")
_NAME = re.compile(r"\w[\w.-]*")
_INVISIBLE = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Controls, lone surrogates, line separators, and the marks that reorder text on a screen.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def key(name: str) -> str:
    """Names match in any letter case."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name.casefold())


def staff_name(typed: str) -> str:
    return _name(typed, "a staff name", _STAFF_NAME, "letters, digits and _")


def name(typed: str, what: str) -> str:
    return _name(typed, what, _NAME, "letters, digits, _, - and ., starting with a letter or a digit")


def game(typed: str) -> str:
    if len(typed) > MAX_NAME:
        raise Refusal("too-large", f"{quoted(typed)} is too long: a game's name has {MAX_NAME} characters at most.")
    return " ".join(key(prose(typed, "The game's name")).split())


def account_code(typed: str) -> str:
    """A general ledger must get it back letter for letter, so a CSV file cannot put an apostrophe before it."""
    if len(typed) > MAX_ACCOUNT_CODE:
        raise Refusal("too-large", f"{quoted(typed)} is too long: a code has {MAX_ACCOUNT_CODE} characters at most.")
    code = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not code or not code.isprintable():
        raise Refusal("bad-name", f"The account's code {typed!a} has an invisible character. Type it again without.")
    if re.search(r'(?:^|;)[" ]*[-=+@＝＋－＠]', code):
        raise Refusal(
            "bad-name",
            f"{quoted(typed)} cannot be an account's code, because a spreadsheet would take it for a formula. "
            "It may not have =, +, - or @ at its start or after a semicolon.",
        )
    return code


def _name(typed: str, what: str, pattern: re.Pattern[str], allowed: str) -> str:
    if len(typed) > MAX_NAME:
        raise Refusal("too-large", f"{quoted(typed)} is too long: {what} has {MAX_NAME} characters at most.")
    composed = unicodedata.normalize("NFC", typed)
    # In many scripts, a letter's vowel or accent is a mark of its own that follows it.
    unmarked = composed[:1] + "".join(each for each in composed[1:] if unicodedata.category(each) not in ("Mn", "Mc"))
    if not pattern.fullmatch(unmarked) or _INVISIBLE.search(composed):
        raise Refusal("bad-name", f"{quoted(typed)} cannot be {what}. Use {allowed}.")
    return composed


def prose(typed: str, what: str) -> str:
    """A reason, a note or a person's name: any script, on one line."""
    if len(typed) > MAX_TEXT:
        raise Refusal("too-large", f"{what} has {len(typed):,} characters, and may have {MAX_TEXT:,} at most.")
    line = re.sub(r"[\t\r\n]+", " ", typed).strip()
    if not line:
        raise Refusal("bad-text", f"{what} is empty. Write a few words.")
    if unsafe := _UNSAFE.search(line):
        raise Refusal("bad-text", f"{what} has the control character {unsafe[0]!a}. Type it again without.")
    return line


def harmless(text: str) -> str:
    """Text that a terminal will show rather than obey. Line feeds stay."""
    return _UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else ascii(found[0])[1:-1], text)


def reason(typed: str | None) -> str | None:
    """For a reason that may be left out."""
    return None if typed is None else prose(typed, "The reason")
