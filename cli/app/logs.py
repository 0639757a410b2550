"""The operator's log, on request. It is given fields, never arguments, so no PIN or password can reach it."""

import sys
from typing import Any

import structlog


def logger(style: str) -> Any:
    renderer = (
        structlog.processors.JSONRenderer()
        if style == "json"
        else structlog.dev.ConsoleRenderer(colors=False, repr_native_str=True)
    )
    return structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[structlog.processors.add_log_level, structlog.processors.TimeStamper(fmt="iso"), renderer],
    )
