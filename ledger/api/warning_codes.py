"""What a person should be told of something that was done all the same. The codes are stable, as a refusal's are."""

from msgspec import Struct

from engine.refusal import Facts

WARNINGS = {
    "other-dealer": "A dealer keyed something at a table that someone else deals.",
    "before-the-opener": "A late entry is timed before the table's opener.",
    "impossible-card": "The shoe cannot hold another of this card.",
    "rule-waived": "A boss let something irregular stand.",
    "limit-overridden": "A bet outside the limits stands by override.",
    "flag-unseen": "The table closed with a flagged round that no boss had looked at.",
    "large-cash": "Cash has passed the reporting threshold.",
    "tray-low": "The tray is running low.",
    "opener-variance": "The opener differs from the last closer and the slips since.",
    "game-misspelt": "The game's name is almost that of another.",
    "guest-rated": "A guest is rated, and is in no report until named.",
    "over-their-chips": "A colour-up is more than the player has by the log.",
    "several-seats": "A rated player has several seats, and one rating.",
    "over-the-maximum": "An average bet is over the table's maximum.",
    "hands-logged": "A rating is given where keyed hands count in its place.",
    "no-terms": "A rated game has no pace or edge.",
    "shift-stale": "The shift has run on past its gaming day.",
    "day-reopened": "A shift opened on a day that was signed off.",
    "slip-variance": "What arrived differs from what was sent.",
    "slip-unfinished": "A shift closed with a slip that waits for a signature.",
    "marker-in-pit": "A shift closed while a marker was still in the pit.",
    "row-skipped": "A row of a count sheet was skipped, and may be a new count.",
    "excluded-seated": "An excluded patron is still in a seat.",
    "excluded-paid": "An excluded patron was paid.",
    "excluded-twin": "A patron has an excluded one's name and birth date, or their id but for leading zeros.",
    "excluded-unknown": "An import registered ids only to exclude them.",
    "erased-while-needed": "The details of a patron who owes money, or is in a large-cash report, were erased.",
    "licence": "The licence of someone on the staff has expired, or will within 30 days.",
    "long-import": "A long import holds up the open tables.",
    "clock-behind": "This terminal's clock is behind the entry before.",
    "no-terminal-left": "No terminal is left that can record.",
    "upgrade-needed": "A copy has an earlier release's schema.",
    "copy-behind": "Entries were recorded while a copy ran, and it lacks them.",
    "terminals-restored": "A restored backup lets terminals in that may have been revoked since.",
    "entries-left-behind": "The file that a restore replaced may have entries that the backup lacks.",
}


class CodedWarning(Struct, frozen=True):
    code: str
    message: str
    facts: Facts = Facts()
