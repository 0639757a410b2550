"""What must hold of every page, through a server."""

import json
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from cli.web.pages.reports import REPORTS
from cli.web.sign_ins import IDLE_SECONDS
from tests.floor import PIN, PITBOOK
from tests.web.devices import Device, link_for

BUY_IN = "/table/BJ1/seat/1/buy-in"
MARKUP = "<img src=x onerror=alert(1)>"


def enrolled(pit, server, name="tablet1", options=""):
    device = Device(server.origin)
    device.open(link_for(pit, server.origin, name, options))
    return device


@pytest.fixture
def tablet(pit, server):
    device = enrolled(pit, server)
    device.unlock("bob")
    return device


def buy_ins(pit):
    return pit("log --type ChipsBought")["events"]


def test_nothing_is_served_without_an_enrolment_and_a_link_works_once(pit, server):
    link, stranger, owner = link_for(pit, server.origin), Device(server.origin), Device(server.origin)
    for path in ("/unlock", "/static/web.css", "/news"):
        seen = stranger.open(path)
        assert (seen.status, "Example Casino" in seen.html) == (403, False)
    assert owner.open(link).path.startswith("/unlock")
    assert (stranger.open(link).status, owner.open(link).status) == (403, 200)


def test_a_revoked_tablet_is_shut_out_at_once(pit, tablet):
    form = tablet.open(BUY_IN)
    pit("terminal revoke tablet1 --as mia")
    assert (tablet.open("/floor").status, tablet.send(form, cash="100").status, buy_ins(pit)) == (403, 403, [])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "casino.example"},
        {"Origin": "https://casino.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_another_site_or_name_is_refused(pit, tablet, headers):
    form = tablet.open(BUY_IN)
    assert tablet.open("/floor", **headers).status == 403
    assert (tablet.open(BUY_IN, form.hidden | {"cash": "100"}, **headers).status, buy_ins(pit)) == (403, [])


def test_a_form_that_is_sent_twice_or_at_once_is_recorded_once(pit, tablet):
    form = tablet.open(BUY_IN)
    with ThreadPoolExecutor(3) as pool:
        assert {each.path for each in pool.map(lambda _: tablet.send(form, cash="100"), range(3))} == {"/table/BJ1"}
    assert "already sent with other values" in tablet.send(form, cash="200").text
    leaving = tablet.open("/table/BJ1/seat/1/leave")
    assert [tablet.send(leaving).status for _ in range(2)] == [200, 200]
    assert len(buy_ins(pit)) == 1


def test_a_refusal_is_beside_its_field_with_what_was_typed_and_never_a_pin(pit, tablet):
    mistyped = tablet.send(BUY_IN, cash="1o0")
    assert (mistyped.status, mistyped.blamed, 'value="1o0"' in mistyped.html) == (422, ["cash"], True)
    pit("seat BJ1 1 --patron P1")
    refused = tablet.send("/table/BJ1/seat/1/marker", "dan", amount="9000")
    assert (refused.blamed, "limit of 5,000.00" in refused.text) == (["amount"], True)
    assert (PIN in refused.html, "pitbook " in refused.text) == (False, False)
    assert "P1 draws 900.00" in tablet.send(refused, "dan", amount="900").text


def test_nobody_acts_on_a_seat_or_a_round_that_has_changed_since_they_looked(pit, tablet):
    pit("seat BJ1 1 --patron P1")
    link = next(each for each in tablet.open("/table/BJ1").links if "seat/1/buy-in" in each)
    form, round = tablet.open(link), tablet.open("/table/BJ1/round")
    pit("play BJ1 1=10 win --as dan")
    assert "Someone else has just keyed round 1" in tablet.send(round, **{"bet.1": "10", "result.1": "win"}).text
    pit("leave BJ1 1"), pit("seat BJ1 1")
    assert "has just changed hands" in tablet.send(form, cash="100").text
    assert ("has just changed hands" in tablet.open(link).text, buy_ins(pit)) == (True, [])


def test_a_tablet_locks_when_idle_though_its_page_refreshes_and_changes_hands_with_a_pin(pit, tablet, idle):
    form = tablet.open(BUY_IN)
    idle.seconds = IDLE_SECONDS
    assert tablet.open("/floor", Pitbook_Script="refreshes").status == 200
    idle.seconds += 1
    assert ("was not recorded" in tablet.send(form, cash="100").text, buy_ins(pit)) == (True, [])
    assert "That is not bea's PIN" in tablet.open("/unlock", {"name": "bea", "pin": "000001"}).text
    before = dict(tablet.cookies)
    assert "bea · Lock" in tablet.unlock("bea").text
    tablet.cookies = before
    assert tablet.open("/floor").path.startswith("/unlock")


@pytest.mark.parametrize("place", ["//casino.example", "https://casino.example", "/\\casino.example", "/\nx"])
def test_a_form_leads_only_to_this_site(pit, tablet, place):
    assert tablet.send(BUY_IN, cash="100", back=place).path == "/floor"


def test_no_page_is_cached_and_each_has_a_strict_policy(tablet):
    headers = tablet.open("/floor").headers
    assert headers["cache-control"] == "no-store"
    assert ("default-src 'none'" in headers["content-security-policy"], "unsafe" in str(headers)) == (True, False)


def everywhere(device):
    """Every page that links lead to, once for each kind of address."""
    seen, waiting = {}, ["/"]
    while waiting:
        link = waiting.pop()
        kind = re.sub(r"\d+", "0", re.sub(r"=[^&]*", "", link))
        if kind not in seen and "as=" not in link:
            seen[kind] = device.open(link)
            waiting += seen[kind].links
    return list(seen.values())


@pytest.fixture
def night(pit):
    """BJ2 has closed with 7,770 in its box, which waits for its count."""
    pit(f'patron rename P1 --name "{MARKUP}" --as mia')
    pit.open("BJ2", "eve")
    pit("buy-in BJ2 --seat 1 --cash 7770")
    pit("table close BJ2 --chips 100x240 --sign eve")
    pit("seat BJ1 1 --patron P1")
    pit("marker issue BJ1 --patron P1 --amount 1000 --sign dan")
    pit("play BJ1 1=100 T 9 9 stand T --as dan")
    pit("fill BJ1 --chips 100x10")
    pit(f'note "{MARKUP}"')
    return pit


def test_every_link_leads_somewhere_and_what_was_typed_stays_text(night, server):
    device = enrolled(night, server)
    device.unlock("mia")
    pages = everywhere(device)
    assert [each.text for each in pages if each.status != 200 and not each.path.startswith("/replay/BJ1/2")] == []
    assert [each.path for each in pages if re.search("<img|pitbook | style=", each.html)] == []
    assert any(MARKUP in each.text for each in pages)
    assert {f"/reports/{name}" for name, each in REPORTS.items() if each.about} <= {each.path for each in pages}


@pytest.mark.parametrize("name", ["cora", "rick", "dan"])
def test_a_role_is_offered_only_what_it_may_see_and_counts_stay_blind(night, server, name):
    device = enrolled(night, server)
    device.unlock(name)
    pages = [*everywhere(device), *map(device.open, ("/floor", "/table/BJ2", "/count-room"))]
    assert [each.path for each in pages if each.status == 403 or re.search(r"7,?[78]\d0", each.text)] == []
    assert {device.open(path).status for path in ("/audit", "/reports/floor", "/reports/log?as=csv", "/hand-over")} == {
        403
    }


def test_a_report_is_downloaded_as_the_command_line_saves_it(night, tablet):
    file = tablet.open("/reports/slips?as=json")
    assert file.headers["content-disposition"].startswith("attachment")
    assert json.loads(file.html)["slips"] == night("report slips")["slips"]
    assert tablet.open("/reports/shift?as=pdf").html.startswith("%PDF")


@pytest.mark.parametrize(
    "path",
    ["/nothing", "/table/%00", "/table/BJ1/seat/x/rate", "/replay/BJ1/99999999999999999999",
     "/reports/variances?days=-1",
     "/reports/day?day=%ff", "/audit?day=soon", "/slip/0/sign", "/static/../app.py", "/reports/log?first=x"],
)  # fmt: skip
def test_a_wrong_address_gets_a_message(tablet, path):
    assert tablet.open(path).status in (400, 404, 422)


def test_fix_leads_from_a_wrong_amount_to_its_reversal_and_the_right_entry(pit, tablet):
    pit("buy-in BJ1 --seat 1 --cash 2000")
    form = tablet.open(next(each for each in tablet.open("/fix?table=BJ1").links if "/amount?" in each))
    typed = {"ask.0.0": "A zero too many", "ask.1.0": "200"}
    assert "needs a manager" in (refused := tablet.send(form, "dan", **typed)).text
    for _ in range(2):
        assert "Bought 200.00" in tablet.send(refused, "dan", "mia", **typed).text
    assert len(buy_ins(pit)) == 2


def test_a_manager_adds_and_revokes_devices_from_a_tablet(pit, server, tablet):
    tablet.unlock("mia")
    path = re.search(r"/join/\S+", tablet.send("/devices/add", name="tablet2").text)[0]
    other = Device(server.origin)
    assert other.open(path).status == 200
    tablet.send("/devices/tablet2/revoke")
    assert other.open("/").status == 403


def test_a_read_only_tablet_records_nothing(pit, server):
    device = enrolled(pit, server, "wall", "--read-only")
    device.unlock("bob")
    assert ("may only read" in device.send(BUY_IN, cash="100").text, buy_ins(pit)) == (True, [])


def test_web_serves_one_browser_on_loopback_with_no_other_set_up(pit):
    assert pit.refused("web --listen 0.0.0.0:0", 2) == "usage"
    with subprocess.Popen([PITBOOK, "web", "--db", pit.database, "--json"], stdout=subprocess.PIPE) as running:
        try:
            link = json.loads(running.stdout.readline())["url"]
            device, other = (Device(link.partition("/join")[0]) for _ in range(2))
            assert (other.open("/").status, device.open(link).status, other.open(link).status) == (403, 200, 403)
            assert "BJ1" in device.unlock("bob").text
            assert "buys in for 100.00" in device.send(BUY_IN, cash="100").text
        finally:
            running.send_signal(signal.SIGINT)
    assert (running.returncode, len(buy_ins(pit))) == (0, 1)
