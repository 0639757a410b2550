from engine.table.state import table_of
from ledger.api.results.floor import Overview
from ledger.state.snapshot import Snapshot


def overview(pit: Snapshot) -> Overview:
    casino, dealers = pit.casino, {table_of(post.opening): post.dealer for post in pit.floor.tables.values()}
    return Overview(
        casino.name, casino.currency, casino.settings.chips, casino.training, pit.time(pit.now), pit.tip.head, dealers
    )
