"""Every query, by its name. A module that is added to this package is found, and gets its route."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Union

from engine.catalogue import stored_name
from ledger import reports
from ledger.api.queries import AnySubscription, Query, Question

for module in iter_modules(reports.__path__):
    import_module(f"{reports.__name__}.{module.name}")

QUERIES = {stored_name(kind): kind for kind in sorted(Query.__subclasses__(), key=stored_name)}

if TYPE_CHECKING:
    AnyQuestion = Question
else:
    AnyQuestion = Union[*QUERIES.values(), AnySubscription]
