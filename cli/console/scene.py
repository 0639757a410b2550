"""All that is on the screen, as data."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct, field

from cli.app.reply import Picture
from cli.console.card_queue import CardQueue
from cli.console.line import Line
from ledger.api.results.felt import Felt
from ledger.reports.live import LiveTable, RecentRound
from ledger.reports.overview import Overview
from ledger.reports.replay import Replay
from ledger.reports.rotations import RotationBoard
from ledger.reports.status import FloorView
from ledger.reports.tables import TableLine

Tone = Literal["plain", "good", "warn", "bad"]


class Setup(Struct, frozen=True, kw_only=True):
    table: str | None = None
    quick: bool = False
    letters: bool = False
    lock_after: float = 300
    """Seconds, or 0 for never."""
    reader: bool = False


class Field(Struct):
    label: str
    default: str = ""
    """What an empty field stands for."""
    masked: bool = False
    digits: bool = False
    line: Line = field(default_factory=Line)

    @property
    def value(self) -> str:
        return self.line.text if self.masked else self.line.text.strip() or self.default


class Form(Struct):
    title: str
    fields: list[Field]
    text: str = ""
    error: str = ""
    focus: int = 0
    figures: Callable[[], list[str]] | None = None
    """One beside each field, and last their total."""
    options: list[str] = []
    """In place of fields, where one is to be chosen."""
    wide: bool = False


class Pager(Struct):
    """An answer too long for the notice. It covers the felt, and takes no key but those that scroll and close it."""

    picture: Picture
    top: int = 0


class Stepping(Struct):
    told: Replay
    step: int = 0


class Scene(Struct, kw_only=True):
    table: str | None
    quick: bool
    letters: bool
    size: tuple[int, int] = (80, 24)
    operator: str | None = None
    overview: Overview | None = None
    floor: FloorView | None = None
    board: RotationBoard | None = None
    live: LiveTable | None = None
    """These four are as last read. Only the floor or the table is, whichever is shown."""
    recent: dict[int, RecentRound] = {}
    lost: str = ""
    """Why the database cannot be read."""
    chosen: int = 0
    line: Line = field(default_factory=Line)
    question: str = ""
    """What a quick key needs next."""
    notice: str = ""
    tone: Tone = "plain"
    warnings: dict[str, float] = {}
    """Each until when. They outlast the next key, or a fast dealer would never see one."""
    pager: Pager | None = None
    replay: Stepping | None = None
    form: Form | None = None
    locked: bool = False
    reader: CardQueue | None = None

    @property
    def felt(self) -> Felt | None:
        return self.live.felt if self.live else None

    @property
    def cards(self) -> CardQueue | None:
        """The reader's, while its own table is shown."""
        return self.reader if self.reader and self.reader.table == self.table else None

    @property
    def table_names(self) -> list[str]:
        return list(self.overview.tables) if self.overview else []

    @property
    def open_tables(self) -> list[TableLine]:
        return self.floor.tables if self.floor else []

    @property
    def last_rounds(self) -> list[RecentRound]:
        """Those that are over, newest first."""
        return [each for _, each in sorted(self.recent.items(), reverse=True) if each.status != "running"]

    @property
    def in_quick(self) -> bool:
        return self.quick and self.table is not None

    @property
    def slash(self) -> str:
        """What an ordinary line starts with."""
        return "/" if self.in_quick else ""

    @property
    def holding(self) -> bool:
        """Whether the line holds quick keys, rather than words or a command."""
        return self.in_quick and self.line.text[:1] not in ("", "/")

    def say(self, notice: str, tone: Tone = "plain") -> None:
        self.notice, self.tone = notice, tone
