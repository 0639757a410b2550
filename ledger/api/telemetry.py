"""The operator's log. A door that wants it lends the service a structlog logger, so that no other pays to import one.

It is given fields, never a request, so no PIN or personal detail can reach it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from structlog.typing import FilteringBoundLogger

_logger: "ContextVar[FilteringBoundLogger | None]" = ContextVar("logger", default=None)


def logger() -> "FilteringBoundLogger | None":
    return _logger.get()


@contextmanager
def logging_to(logger: "FilteringBoundLogger | None") -> Iterator[None]:
    token = _logger.set(logger)
    try:
        yield
    finally:
        _logger.reset(token)


def warn(event: str, **fields: object) -> None:
    if log := _logger.get():
        log.warning(event, **fields)


def error(event: str, **fields: object) -> None:
    if log := _logger.get():
        log.error(event, **fields)
