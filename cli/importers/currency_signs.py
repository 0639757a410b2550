"""The signs, codes and names by which a sheet names a currency."""

import unicodedata
from contextlib import suppress
from functools import cache

from cli.importers.sheet_cells import Cell
from engine.money import Currency
from engine.refusal import quoted

# In daily use, though not in the Unicode locale data.
_INFORMAL = {
    "ALL": "l leke", "BHD": "bd", "CAD": "c$", "CHF": "fr sfr", "CNY": "元 rmb", "INR": "rs", "JOD": "jd",
    "JPY": "円", "KRW": "원", "KWD": "kd", "RON": "lei", "RUB": "руб р", "SGD": "s$", "TRY": "tl",
}  # fmt: skip


def is_own(sign: str, currency: Currency) -> bool:
    return _folded(sign) == currency.code.casefold() or _folded(sign) in _signs(currency.code)


def is_currency(sign: str) -> bool:
    if len(sign) <= 4 and any(unicodedata.category(character) == "Sc" for character in sign):
        return True
    if not (len(sign) == 3 and sign.isalpha()):
        return False
    from babel.numbers import list_currencies

    return sign.upper() in list_currencies()


def is_money(sign: str, currency: Currency) -> bool:
    return is_currency(sign) or is_own(sign, currency)


def check_sign(sign: str, cell: Cell, currency: Currency) -> None:
    if sign and not is_own(sign, currency):
        raise cell.refusal(
            f"{quoted(cell.text)} is not in {currency.code}, the casino's currency. "
            f"Give the amounts in {currency.code}."
        )


def _folded(sign: str) -> str:
    return unicodedata.normalize("NFKC", sign).casefold().rstrip(".")


@cache
def _signs(code: str) -> frozenset[str]:
    """What the currency is called in English, and where it is spent: `$` is CAD's in Canada."""
    from babel.core import Locale, UnknownLocaleError, get_global

    english = Locale("en")
    noun = english.currencies.get(code, code).split()[-1]
    signs = {english.currency_symbols.get(code, code), noun, noun + "s", *_INFORMAL.get(code, "").split()}
    homes = [
        territory
        for territory, history in get_global("territory_currencies").items()
        if any(used == code and end is None for used, _, end, _ in history)
    ]
    for territory in [code[:2]] if code[:2] in homes else homes[:3]:
        with suppress(UnknownLocaleError, ValueError):
            signs.add(Locale.parse(f"und_{territory}").currency_symbols.get(code, code))
    if any(sign.endswith("$") for sign in signs):
        signs |= {"$", code[:2] + "$"}
    return frozenset(map(_folded, signs))
