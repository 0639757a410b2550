"""Each report's figures, set out in titled sections. Nothing is worked out here."""

import re
from importlib import import_module
from typing import Any

from cli.render.document import Outline
from ledger.api.results.report import Report


def laid_out(report: Report[Any], **how: object) -> Outline:
    """By the layout that has its result's name: `TrialBalance` of `reports/balance.py` has `balance.trial_balance`."""
    kind = type(report.figures)
    module = import_module(f"{__name__}.{kind.__module__.rpartition('.')[2]}")
    outline: Outline = getattr(module, re.sub("(?<=.)(?=[A-Z])", "_", kind.__name__).lower())(report, **how)
    return outline
