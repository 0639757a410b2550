"""The staff's licences: whose has expired or soon will, and how paper shows one."""

from datetime import date, datetime, timedelta
from typing import Literal

from engine.pit import Pit
from ledger.state.clock import Calendar

NOTICE = timedelta(days=30)

Standing = Literal["valid", "expires soon", "expired"]


def standing(pit: Pit, expires: date | None, now: datetime) -> Standing | None:
    """A licence holds to the end of its last day, by the calendar."""
    if expires is None:
        return None
    today = Calendar.of(pit.casino).local(now).date()
    return "expired" if expires < today else "expires soon" if expires <= today + NOTICE else "valid"


def told(name: str, standing: Standing) -> str:
    """Without the date, which is a personal detail."""
    return f"{name}'s licence {'has expired' if standing == 'expired' else f'expires within {NOTICE.days} days'}."


def on_paper(name: str, full_name: str | None, licence: str | None, expires: date | None) -> list[str]:
    """The lines under someone's signature."""
    lines = [f"{full_name} ({name})" if full_name else name]
    if licence or expires:
        lines.append(" ".join(filter(None, ("Licence", licence, f"to {expires}" if expires else None))))
    return lines
