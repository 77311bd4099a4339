from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import strategies as st

from boards.rules import schedules
from boards.rules.errors import Invalid
from tests.rules.seeded import for_all

TICK = timedelta(microseconds=1)
REPEATING = ["daily", "weekly", "monthly", "w: 30 20 * * 3", "n: 30 1 * * *", "s: 30 2 * * *", "z: 0 0 * * *"]
REPEATING += ["h: 0 * * * *", "q: */20 * * * *", "e: 15 */2 * * *", "t: 0,30 1,2 * * *"]
# Clocks that change at 2 a.m., at midnight, by half an hour, and by a whole day.
CHANGES = [
    ("America/New_York", "2026-03-08T07:00Z"),
    ("America/New_York", "2026-11-01T06:00Z"),
    ("America/Havana", "2026-03-08T05:00Z"),
    ("America/Havana", "2026-11-01T05:00Z"),
    ("America/Santiago", "2026-04-05T03:00Z"),
    ("America/St_Johns", "2010-11-07T02:31Z"),
    ("Australia/Lord_Howe", "2026-04-04T15:00Z"),
    ("Australia/Lord_Howe", "2026-10-03T15:30Z"),
    ("Pacific/Apia", "2011-12-30T10:00Z"),
]
time = datetime.fromisoformat


def window(spelling, at, zone="UTC"):
    return schedules.parse(spelling).window(at, ZoneInfo(zone))


def check_window(spelling, at, zone):
    found = window(spelling, at, zone)
    assert found.starts_at <= at < found.ends_at
    assert window(spelling, found.starts_at, zone) == window(spelling, found.ends_at - TICK, zone) == found
    following = window(spelling, found.ends_at, zone)
    assert following.starts_at == found.ends_at
    assert following.key != found.key
    assert schedules.parse(spelling).window_named(found.key, ZoneInfo(zone)) == found


@for_all(
    st.sampled_from(REPEATING),
    st.datetimes(time("1800-02-01"), time("2199-01-01"), timezones=st.just(UTC)),
    st.sampled_from(["UTC", "Asia/Kathmandu", *(zone for zone, _ in CHANGES)]),
)
def test_windows_tile_time(spelling, at, zone):
    check_window(spelling, at, zone)


@pytest.mark.parametrize("spelling", REPEATING)
def test_windows_tile_time_where_clocks_change(spelling):
    for zone, change in CHANGES:
        for minutes in range(-130, 130, 26):
            check_window(spelling, time(change) + timedelta(minutes=minutes), zone)


def test_a_week_that_starts_on_wednesday_evening_in_new_york():
    found = window("league: 30 20 * * 3", time("2026-03-08T12:00Z"), "America/New_York")
    assert (found.starts_at, found.ends_at) == (time("2026-03-05T01:30Z"), time("2026-03-12T00:30Z"))


@pytest.mark.parametrize(
    ("spelling", "at", "hours"),
    [
        ("daily", "2026-03-08T12:00Z", 23),
        ("daily", "2026-11-01T12:00Z", 25),
        ("n: 30 1 * * *", "2026-11-01T06:45Z", 25),
    ],
)
def test_a_day_follows_the_wall_clock(spelling, at, hours):
    found = window(spelling, time(at), "America/New_York")
    assert found.ends_at - found.starts_at == timedelta(hours=hours)


@pytest.mark.parametrize(
    ("day", "key"), [("2027-01-03", "2026-W53"), ("2027-01-04", "2027-W01"), ("2024-12-30", "2025-W01")]
)
def test_weeks_use_the_iso_year(day, key):
    assert window("weekly", time(f"{day}T00:00Z")).key == key


def test_an_hourly_rule_stays_hourly_where_clocks_change():
    for _, change in CHANGES[:2]:
        for hours in range(-3, 3):
            found = window("h: 15 * * * *", time(change) + timedelta(hours=hours), "America/New_York")
            assert found.ends_at - found.starts_at == timedelta(hours=1)


def test_a_skipped_time_fires_as_the_clocks_jump():
    assert window("s: 30 2 * * *", time("2026-03-08T12:00Z"), "America/New_York").starts_at == time("2026-03-08T07:00Z")


def test_a_rule_for_an_hour_that_never_comes_is_refused():
    with pytest.raises(Invalid, match="never fires"):
        window("x: * 2 * 3 0#2", time("2026-06-01T00:00Z"), "America/New_York")


def test_a_rolling_window_starts_at_a_local_midnight_and_includes_today():
    found = window("last-7-days", time("2026-03-10T12:00Z"), "America/New_York")
    assert (found.starts_at, found.ends_at) == (time("2026-03-04T05:00Z"), None)


@pytest.mark.parametrize("key", ["2027-W53", "2027-02-30", "2027-1-5", "20270105", "0001-01", "9999-12-31", "w-x", ""])
def test_a_key_that_no_schedule_makes(key):
    assert {schedules.parse(spelling).window_named(key, ZoneInfo("UTC")) for spelling in REPEATING} == {None}


@pytest.mark.parametrize(
    "spelling",
    ["hourly", "last-0-days", "last-367-days", "daily: 0 0 * * *", "x: 61 * * * *", "x: 0 0 30 2 *", "x: * * * * * *"],
)
def test_a_bad_schedule_is_refused(spelling):
    with pytest.raises(Invalid, match="schedules"):
        schedules.parse(spelling)
