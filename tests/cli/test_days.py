"""The casino's time zone, and times as they are typed."""

import zoneinfo
from datetime import UTC, datetime
from importlib.resources import files

import pytest
import tzdata

from ledger.state import clock
from tests.floor import Floor


def test_the_machines_own_zone_files_are_not_used(tmp_path):
    (tmp_path / "Europe").mkdir()
    (tmp_path / "Europe/Tirane").write_bytes((files(tzdata) / "zoneinfo/Asia/Tokyo").read_bytes())
    zoneinfo.reset_tzpath([tmp_path])
    try:
        assert zoneinfo.ZoneInfo.no_cache("Europe/Tirane").tzname(datetime(2026, 6, 12, tzinfo=UTC)) == "JST"
        zoneinfo.ZoneInfo.clear_cache()
        clock.zone.cache_clear()
        assert datetime(2026, 6, 12, 8, tzinfo=UTC).astimezone(clock.zone("Europe/Tirane")).hour == 10
    finally:
        zoneinfo.reset_tzpath()


def test_doctor_shows_the_version_of_the_zone_rules(pit):
    assert f"tzdata {tzdata.IANA_VERSION}" in pit.screen("doctor")


@pytest.mark.parametrize("zone", ["localtime", "posixrules", "right/UTC", "../zones"])
def test_a_new_casino_needs_a_zone_that_is_the_same_everywhere(database, zone):
    with Floor(database) as floor:
        line = f"init --casino Example --currency EUR --timezone {zone} --chips 5 --manager mia"
        assert floor.refused(line, status=2) == "bad-setting"


@pytest.mark.parametrize(("typed", "hour"), [("02:45+02:00", 0), ("02:45+01:00", 1), ("00:45Z", 0)])
def test_an_offset_settles_the_hour_that_comes_twice(casino, typed, hour):
    """The clocks went back from 03:00 to 02:00, at 01:00 UTC."""
    casino.now = datetime(2026, 10, 25, 3, tzinfo=UTC)
    casino(f"shift open grave --happened {typed}")
    happened = casino("log --limit 1")["events"][0]["happened"]
    assert datetime.fromisoformat(happened) == datetime(2026, 10, 25, hour, 45, tzinfo=UTC)
