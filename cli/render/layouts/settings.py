"""The settings."""

from cli.render.document import Figures, Outline, particulars
from ledger.api.results.report import Report
from ledger.api.results.shown_settings import ShownSettings
from ledger.reports.settings import SettingsView


def settings_view(report: Report[SettingsView]) -> Outline:
    settings = report.figures
    fixed = particulars(settings, but=ShownSettings.__struct_fields__).items
    changeable = [(name.replace("_", "-"), getattr(settings, name)) for name in ShownSettings.__struct_fields__]
    return Outline(
        "Settings",
        [
            Figures(report.casino, [("Currency", report.currency), *fixed]),
            Figures("Settings", changeable, "`pitbook settings set --help` explains each."),
        ],
    )
