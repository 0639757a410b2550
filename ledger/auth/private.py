"""What must be secret or erasable. It is saved outside the log, in the transaction of the entry that it goes with."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from engine.log import Entry
from engine.streams import patron
from engine.text import key, prose
from ledger.state.views import Present
from ledger.store.store import Store


class Private(Struct, frozen=True):
    """Names and reasons are by the key of the patron's id, and are saved only where an event calls for them."""

    pin_hashes: dict[str, str] = {}
    names: dict[str, str | None] = {}
    exclusions: dict[str, str | None] = {}
    erases: bool = False

    @classmethod
    def of_patrons(
        cls, names: Mapping[str, str] | None = None, exclusions: Mapping[str, str] | None = None
    ) -> "Private":
        return cls(
            names={key(id): prose(name, "The name") for id, name in (names or {}).items()},
            exclusions={key(id): prose(reason, "The reason") for id, reason in (exclusions or {}).items()},
        )

    def differs(self, pit: Present, position: int | None) -> bool:
        """Whether a repeated request has another name for its patron. A fingerprint of a name could not be erased."""
        if len(self.names) != 1 or position is None:
            return False
        ((id, name),) = self.names.items()
        about = [
            entry.position
            for entry in pit.entries(patron.stream(id))
            if isinstance(entry.events[0], patron.PatronRegistered | patron.DetailsChanged | patron.DetailsErased)
        ]
        return about[-1:] == [position] and pit.store.details(id).get(id, (name,))[0] != name

    def save(self, store: Store, entries: Sequence[Entry]) -> None:
        names: dict[str, str | None] = {}
        exclusions: dict[str, str | None] = {}
        for event in (event for entry in entries for event in entry.events):
            match event:
                case patron.PatronRegistered(id) | patron.DetailsChanged(id):
                    names[key(id)] = self.names.get(key(id))
                case patron.PatronExcluded(id) | patron.PatronReinstated(id):
                    exclusions[key(id)] = self.exclusions.get(key(id))
                case patron.DetailsErased(id):
                    names[key(id)] = exclusions[key(id)] = None
        store.save_pin_hashes(self.pin_hashes)
        store.save_details("name", names)
        store.save_details("exclusion", exclusions)
