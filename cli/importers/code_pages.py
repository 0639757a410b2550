"""Which code page a file is in. Statistics need more text than a short sheet has, so spelling goes first."""

import re
from itertools import pairwise

_WESTERN = (
    "àâæçéèêëîïôœùûüÿ",
    "äöüßé",
    "áéíñóúü",
    "àáâãçéêíóôõúü",
    "àèéìíòóù",
    "åäöé",
    "æøåé",
    "çë",
    "šžõäöü",
)
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "čćđšž", "áéíóöőúüű", "ăâîşţ", "äöüß", "çë")
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": _CENTRAL,
    "cp1254": ("çğıİöşüâî",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž"),
    "cp850": _WESTERN,
    "mac_roman": _WESTERN,
}
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874"]
_DOUBLE_BYTE = ["cp932", "cp936", "cp949", "cp950"]
_RUN = re.compile(rb"[A-Za-z\x80-\xff]+")
_PUNCTUATION = re.compile("[\xa0’‘“”„«»–—…•·´°ºª×€]|^[£¥§©¼½¾]+$|^[¿¡]|[®™²]$")
# What č, ć and ő look like in the western page, in places where western words do not have those letters.
_MISPLACED = re.compile("iæ$|^È[a-z]{3}|[aeiouy]è[aeiouk]|[a-z]iè$|õ$")
_SAMPLE = 2000


def guess_code_page(data: bytes) -> str | None:
    words = list(dict.fromkeys(run[:100] for run in _RUN.findall(data) if not run.isascii()))[:_SAMPLE]
    odd = {page: sum(not _spelled(word, page) for word in words) for page in _ALPHABETS if _fits(data, page)}
    mixed = {page for page in odd if not _one_language(b"".join(words).decode(page), page)} - {"cp1252"}
    best = min(odd, key=lambda page: (odd[page], page in mixed), default=None)
    if best and odd[best] * 3 <= len(words):
        return best
    latin = sum(len(re.findall(b"[A-Za-z]", word)) for word in words) * 2 > sum(map(len, words))
    return best if latin else _by_statistics(data, words) or best


def _fits(data: bytes, page: str) -> bool:
    try:
        data.decode(page)
    except UnicodeError:
        return False
    return True


def _spelled(word: bytes, page: str) -> bool:
    """Whether one language of the code page has all the letters of the word."""
    for part in _PUNCTUATION.split(word.decode(page)):
        if part.isascii():
            continue
        if (len(part) > 2 and not re.search("[A-Za-z]", part)) or _MISPLACED.search(part):
            return False
        if any(a.islower() and b.isupper() and not b.isascii() for a, b in pairwise(part)):
            return False
        if not _one_language(part, page):
            return False
    return True


def _one_language(text: str, page: str) -> bool:
    accented = {letter if letter == "İ" else letter.lower() for letter in text if not letter.isascii()}
    return any(accented <= set(alphabet) for alphabet in _ALPHABETS[page])


def _by_statistics(data: bytes, words: list[bytes]) -> str | None:
    from charset_normalizer import from_bytes

    sample = b" ".join(words)
    # Any few pairs of bytes pass for Chinese or Korean.
    pages = [page for page in _OTHER_SCRIPTS + (_DOUBLE_BYTE if len(sample) > 20 else []) if _fits(data, page)]
    match = from_bytes(sample, cp_isolation=pages).best() if pages else None
    return match.encoding if match else None
