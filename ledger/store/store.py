"""The queries. Each runs inside the caller's transaction."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, cast

from sqlalchemy import ColumnElement, Table, bindparam, delete, func, literal_column, or_, select, union_all, update

from engine.log import MAX_POSITION
from ledger.api.details import Detail, word_by_word
from ledger.log.chain import GENESIS, StoredEntry
from ledger.log.signing import SignedHead
from ledger.store.database import Database, backend_for
from ledger.store.rows import Kept, Lookup, Only, Tip
from ledger.store.schema import alembic_version, details, entries, lookups, pins, requests, retries, signed_heads

BATCH = 1000
LAST = MAX_POSITION

e = entries.c
# A partial index is used only where its condition is spelled out, and not bound.
_BETWEEN_ROUNDS, _A_BEGINNING = e.round == literal_column("0"), e.version == literal_column("1")
# It comes with the head, so that a program notices an upgrade at no cost.
_REVISION = select(func.max(alembic_version.c.version_num)).scalar_subquery().label("revision")
_TIP = select(e.position, e.hash, e.at, _REVISION).order_by(e.position.desc()).limit(1)
_TAIL = (
    select(entries)
    .where(e.stream == bindparam("stream"), e.version > bindparam("after"), e.position <= bindparam("last"))
    .order_by(e.version)
    .limit(BATCH)
)
_LAST_VERSION = 2**31 - 1
_TAIL_BACKWARDS = (
    select(entries)
    .where(e.stream == bindparam("stream"), e.version < bindparam("before"))
    .order_by(e.version.desc())
    .limit(32)
)
# No request's key has a tab, so these few rows beside them are how a writer hears that its states may be wrong.
_MENDED = "\tmended "
_MENDINGS = select(func.count()).where(requests.c.key.between(_MENDED, f"{_MENDED}~")).scalar_subquery()
_NEWS = (
    select(e.position, e.hash, e.at, e.stream, e.round, e.part, e.parts, _REVISION, _MENDINGS.label("mendings"))
    .where(e.position >= bindparam("known"))
    .order_by(e.position.desc())
    .limit(bindparam("most"))
)
_LOOKUP = select(lookups).where(lookups.c.name == bindparam("name"))
_KEPT = union_all(
    *(select(*table.c[:3]).where(table.c.key.in_(bindparam("keys", expanding=True))) for table in (requests, retries))
)
# A patron's name is also kept a word to a row, as `word 1` and so on, to be found by and erased with it.
_A_WORD: ColumnElement[bool] = literal_column("substr(kind, 1, 5) = 'word '")
_DETAILS = select(details).where(details.c.value.is_not(None), literal_column("substr(kind, 1, 5) <> 'word '"))
_DATES = _DETAILS.where(literal_column("kind IN ('born', 'excluded_until')"))


def _sifted(only: Only) -> ColumnElement[bool]:
    of_the_days = [e.day.between(str(only.days[0]), str(only.days[1]))] if only.days else []
    return or_(*of_the_days, *(e.events.contains(text, autoescape=True) for text in only.having))


def _starts_with(column: ColumnElement[str], prefix: str) -> ColumnElement[bool]:
    """A range, which both databases answer from an index. LIKE would also take _ for a wildcard."""
    return (column >= prefix) & (column < _past(prefix))


def _past(prefix: str) -> str:
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)


class Store(Database):
    _opened_at: str | None = None
    """The schema's revision, where the caller counts on it."""

    @classmethod
    def open(cls, address: str) -> "Store":
        store = cls(backend_for(address))
        try:
            store._opened_at = store.check_revision()
        except BaseException:
            store.close()
            raise
        return store

    # The log

    def tip(self) -> Tip:
        found = self._of_this_schema(self.connection.execute(_TIP).all())
        return Tip(*found[0][:3]) if found else Tip(0, GENESIS, "")

    def news(self, known: int, most: int) -> Sequence[Any]:
        """From the head back to the position `known`: each entry's tip, its stream, its round and its part."""
        return self._of_this_schema(self.connection.execute(_NEWS, {"known": known, "most": most}).all())

    def _of_this_schema(self, rows: Sequence[Any]) -> Sequence[Any]:
        if rows and self._opened_at not in (None, rows[0].revision):
            self.check_revision()
        return rows

    def append(self, rows: Sequence[StoredEntry]) -> None:
        insert = _insert(type(self.backend), entries, (), len(rows) > 1)
        self.connection.execute(insert, [row._asdict() for row in rows])

    def row(self, position: int) -> StoredEntry | None:
        return next(self.scan(position, position), None) if 0 < position < LAST else None

    def rows_of(self, stream: str, after: int = 0, last: int = LAST, round: int | None = None) -> Iterator[StoredEntry]:
        """A stream's entries after its version `after`, up to the position `last`, a batch at a time."""
        query = _TAIL if round is None else _TAIL.where(e.round == round)
        while batch := self.connection.execute(query, {"stream": stream, "after": after, "last": last}).all():
            yield from cast("Sequence[StoredEntry]", batch)
            if len(batch) < BATCH:
                return
            after = batch[-1].version

    def rows_backwards(self, stream: str) -> Iterator[StoredEntry]:
        """A stream's entries from its newest, a few at a time, for a caller that stops early."""
        before = _LAST_VERSION
        while batch := self.connection.execute(_TAIL_BACKWARDS, {"stream": stream, "before": before}).all():
            yield from cast("Sequence[StoredEntry]", batch)
            before = batch[-1].version

    def scan(
        self,
        first: int = -LAST,
        last: int = LAST,
        *,
        rounds: bool = True,
        prefix: str = "",
        backwards: bool = False,
        only: Only | None = None,
    ) -> Iterator[StoredEntry]:
        """In constant memory, a batch at a time."""
        query = select(entries).order_by(e.position.desc() if backwards else e.position).limit(BATCH)
        if not rounds:
            query = query.where(_BETWEEN_ROUNDS)
        if prefix:
            query = query.where(func.substr(e.stream, 1, len(prefix)) == prefix)
        if only:
            query = query.where(_sifted(only))
        while batch := self.connection.execute(query.where(e.position.between(first, last))).all():
            yield from map(StoredEntry._make, batch)
            if len(batch) < BATCH:
                return
            first, last = (first, batch[-1][0] - 1) if backwards else (batch[-1][0] + 1, last)

    def beginnings(self, prefix: str, last: int = LAST) -> list[tuple[str, int]]:
        """Each stream whose name starts so, and the position of its first entry, oldest first."""
        query = select(e.stream, e.position).where(_A_BEGINNING, _starts_with(e.stream, prefix))
        found = self.connection.execute(query)
        return sorted(((stream, first) for stream, first in found if first <= last), key=itemgetter(1))

    def last_position_of(self, stream: str, *, by: str | None = None) -> int:
        """Of a stream's last entry, or its last one recorded by a given instant. 0 where there is none."""
        query = select(e.position).where(e.stream == stream).order_by(e.version.desc()).limit(1)
        return self.connection.scalar(query if by is None else query.where(e.at <= by)) or 0

    # The lookups

    def lookup(self, name: str) -> Lookup | None:
        found = self.connection.execute(_LOOKUP, {"name": name}).first()
        return Lookup(*found) if found else None

    def lookups_named(self, names: Sequence[str]) -> Iterator[Lookup]:
        for start in range(0, len(names), BATCH):
            query = select(lookups).where(lookups.c.name.in_(names[start : start + BATCH]))
            yield from map(Lookup._make, self.connection.execute(query).all())

    def lookup_names(self, prefix: str) -> Iterator[str]:
        """A batch at a time, for a caller that stops early."""
        query = select(lookups.c.name).where(lookups.c.name < _past(prefix)).order_by(lookups.c.name).limit(BATCH)
        batch = self.connection.scalars(query.where(lookups.c.name >= prefix)).all()
        yield from batch
        while len(batch) == BATCH:
            yield from (batch := self.connection.scalars(query.where(lookups.c.name > batch[-1])).all())

    def lookups_with(self, prefix: str, text: str, *, within: bool, most: int | None) -> Sequence[str]:
        """The names that go on from the prefix with the text, or have it anywhere `within` the rest."""
        name = lookups.c.name
        has_it = func.substr(name, len(prefix) + 1).contains(text, autoescape=True)
        fits = _starts_with(name, prefix) & has_it if within else _starts_with(name, prefix + text)
        return self.connection.scalars(select(name).where(fits).limit(most)).all()

    def lookups_of(self, prefix: str, since: int = 0) -> list[Lookup]:
        query = select(lookups).where(_starts_with(lookups.c.name, prefix), lookups.c.position >= since)
        query = query.order_by(lookups.c.name)
        return list(map(Lookup._make, self.connection.execute(query)))

    def lookups_from(self, first: str, before: str) -> list[Lookup]:
        query = select(lookups).where(lookups.c.name >= first, lookups.c.name < before).order_by(lookups.c.name)
        return list(map(Lookup._make, self.connection.execute(query)))

    def latest_lookup(self, prefix: str, up_to: str) -> Lookup | None:
        query = select(lookups).where(lookups.c.name.between(prefix, up_to)).order_by(lookups.c.name.desc()).limit(1)
        return next(map(Lookup._make, self.connection.execute(query)), None)

    def lookups_between(self, first: int, last: int) -> list[Lookup]:
        return list(
            map(Lookup._make, self.connection.execute(select(lookups).where(lookups.c.position.between(first, last))))
        )

    def streams_ahead_of_their_lookups(self, every: int, since: int = 0) -> Sequence[str]:
        # As an expression, or SQLite would read the whole index of streams to save a sort.
        stream = e.stream + literal_column("''")
        due = (
            select(stream.label("stream"), func.max(e.position).label("position"))
            .where(or_(e.round == 0, e.version % every == 0), e.position >= since)
            .group_by(stream)
            .subquery()
        )
        query = select(due.c.stream).outerjoin(lookups, lookups.c.name == due.c.stream)
        return (
            self.connection.execute(query.where(func.coalesce(lookups.c.position, 0) < due.c.position)).scalars().all()
        )

    def save_lookups(self, saved: Sequence[Lookup]) -> None:
        self._upsert(lookups, [lookup._asdict() for lookup in saved])

    def delete_lookups(self, names: Sequence[str]) -> None:
        for start in range(0, len(names), BATCH):
            self.connection.execute(delete(lookups).where(lookups.c.name.in_(names[start : start + BATCH])))

    def note_a_mending(self) -> None:
        self.save_requests([Kept(f"{_MENDED}{self.connection.scalar(select(_MENDINGS))}", "", "{}")])

    def clear_lookups(self) -> None:
        self.connection.execute(delete(lookups))

    # Outside the log

    def requests(self, keys: Sequence[str]) -> dict[str, Kept]:
        return {row.key: Kept(*row) for row in self.connection.execute(_KEPT, {"keys": keys})}

    def requests_of(self, prefix: str) -> Iterator[tuple[str, str, str]]:
        """The key, the fingerprint and the answer of each."""
        yield from self.connection.execute(select(requests).where(_starts_with(requests.c.key, prefix)))

    def save_requests(self, answers: Sequence[Kept]) -> None:
        for table, is_temporary in ((requests, False), (retries, True)):
            rows = [dict(zip(table.c.keys(), each, strict=False)) for each in answers if bool(each.at) == is_temporary]
            if rows:
                self.connection.execute(_insert(type(self.backend), table, (), len(rows) > 1), rows)

    def forget_retries(self, before: str) -> None:
        oldest = select(retries.c.key).where(retries.c.at < before).limit(20 * BATCH)
        self.connection.execute(delete(retries).where(retries.c.key.in_(oldest)))

    def vouched(self, since: int, public_key: str) -> int:
        """The last position that the server has signed for, of those from `since` on."""
        found = self.connection.execute(select(signed_heads).where(signed_heads.c.since == since)).first()
        if found and (signed := SignedHead(*found)).is_by(public_key):
            row = self.row(signed.position)
            return signed.position if row and row.hash == signed.hash else since
        return since

    def save_signed_heads(self, heads: Sequence[SignedHead]) -> None:
        self._upsert(signed_heads, [head._asdict() for head in heads])

    def pin_hash(self, name: str) -> str | None:
        return cast("str | None", self.connection.scalar(select(pins.c.hash).where(pins.c.name == name)))

    def save_pin_hashes(self, hashes: dict[str, str]) -> None:
        self._upsert(pins, [{"name": name, "hash": hash} for name, hash in hashes.items()])

    def details(self, subjects: Sequence[str]) -> Iterator[Detail]:
        for start in range(0, len(subjects), BATCH):
            query = _DETAILS.where(details.c.subject.in_(subjects[start : start + BATCH]))
            yield from map(Detail._make, self.connection.execute(query).all())

    def details_of(self, prefix: str) -> Iterator[Detail]:
        return map(Detail._make, self.connection.execute(_DETAILS.where(_starts_with(details.c.subject, prefix))).all())

    def born_on(self, days: Sequence[str]) -> Iterator[Detail]:
        for start in range(0, len(days), BATCH):
            query = _DATES.where(details.c.kind == "born", details.c.value.in_(days[start : start + BATCH]))
            yield from map(Detail._make, self.connection.execute(query).all())

    def exclusions_over_by(self, day: str) -> list[Detail]:
        query = _DATES.where(details.c.kind == "excluded_until", details.c.value < day)
        return sorted(map(Detail._make, self.connection.execute(query)))

    def subjects_with(self, word: str, *, within: bool, most: int | None) -> Sequence[str]:
        fits = details.c.value.contains(word, autoescape=True) if within else _starts_with(details.c.value, word)
        return self.connection.scalars(select(details.c.subject).where(_A_WORD, fits).limit(most)).all()

    def save_details(self, saved: Sequence[Detail]) -> None:
        names = [each for each in saved if each.kind == "name" and each.subject.startswith("patron/")]
        for start in range(0, len(names), BATCH):
            renamed = details.c.subject.in_([name.subject for name in names[start : start + BATCH]])
            self.connection.execute(update(details).where(renamed, details.c.kind.like("word %")).values(value=None))
        self._upsert(details, [each._asdict() for each in chain(saved, *map(word_by_word, names))])

    def _upsert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.connection.execute(_insert(type(self.backend), table, tuple(rows[0]), len(rows) > 1), rows)


@cache
def _insert(backend: Any, table: Table, replacing: tuple[str, ...], many: bool) -> Any:
    """`replacing` is the key's columns, and then those to write over where it is taken."""
    insert: Any = table.insert()
    if replacing:
        insert, key = backend.insert(table), len(table.primary_key)
        insert = insert.on_conflict_do_update(
            index_elements=replacing[:key], set_={column: insert.excluded[column] for column in replacing[key:]}
        )
    return backend.for_many_rows(insert) if many else insert
