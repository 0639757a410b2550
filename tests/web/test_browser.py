"""The pages in Chromium: a whole shift by touch alone, and each screen at a phone's, a tablet's and a desk's size."""

import os
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.floor import PIN
from tests.served import stop
from tests.web.devices import link_for

SIZES = {"phone": (390, 844), "tablet": (1024, 768), "desk": (1440, 900)}
PICTURES = os.environ.get("PITBOOK_TEST_PICTURES")
"""A folder in which to leave a picture of each screen."""
TOO_SMALL = """[...document.querySelectorAll("a, button, input, select, summary")]
    .filter((each) => each.checkVisibility() && !each.matches(".unseen, .skip"))
    .filter((each) => { const box = each.getBoundingClientRect(); return box.width < 43.5 || box.height < 43.5 })
    .map((each) => each.outerHTML.slice(0, 120))"""


class Tablet:
    def __init__(self, page):
        self.page, self.touches = page, 0

    def tap(self, name, role=None):
        """Waits for the page that it leads to."""
        self.touches += 1
        roles = [role] if role else ["link", "button"]
        found = [self.page.locator("main").get_by_role(each, name=name, exact=isinstance(name, str)) for each in roles]
        with self.page.expect_navigation():
            found[0].or_(found[-1]).first.click()

    def choose(self, label):
        self.touches += 1
        self.page.get_by_label(label, exact=True).first.check()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).first.fill(text)

    def go(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()

    def sign(self, *names):
        for number, name in enumerate(names):
            self.page.locator(f"[name='signer.{number}']").select_option(name)
            self.page.locator(f"[name='pin.{number}']").fill(PIN)

    def hundreds(self, count):
        self.page.get_by_label("100", exact=True).click()
        for digit in str(count):
            self.page.locator(f"[data-key='{digit}']").click()

    def hand_to(self, name):
        if self.page.locator("#lock").count():
            with self.page.expect_navigation():
                self.page.locator("#lock button").click()
        self.page.goto(re.sub("/unlock.*", "/unlock", self.page.url))
        self.page.get_by_label("Your name").select_option(name)
        self.type("Your PIN", PIN)
        self.tap("Unlock")

    def says(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=15_000)


@pytest.fixture
def tablet(browser, casino, server):
    """No page may ask for anything from elsewhere, raise an error, or break its own policy."""
    context = browser.new_context(viewport={"width": 1024, "height": 768}, ignore_https_errors=True)
    page, faults = context.new_page(), []
    page.set_default_timeout(30_000)
    page.on("request", lambda request: request.url.startswith(server.origin) or faults.append(request.url))
    page.on("request", lambda request: PIN in request.url and faults.append(request.url))
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.goto(link_for(casino, server.origin))
    found = Tablet(page)
    found.hand_to("bob")
    yield found
    assert (faults, PIN in str(context.storage_state())) == ([], False)
    context.close()


def test_a_whole_shift_is_run_and_signed_off_in_the_browser_alone(casino, tablet):
    casino('patron add P1 --name "Example Patron" --credit 5000 --as mia')
    tablet.tap("Open a shift"), tablet.choose("day"), tablet.tap("Open the shift")
    tablet.tap("Open a table")
    (
        tablet.type("Table", "BJ1"),
        tablet.choose("dan"),
        tablet.type("Minimum bet", "10"),
        tablet.type("Maximum bet", "500"),
    )
    tablet.hundreds(200)
    expect(tablet.page.locator("output")).to_have_text("20,000.00")
    tablet.sign("dan"), tablet.tap("Open the table")

    tablet.touches = 0
    tablet.tap(re.compile("^BJ1")), tablet.tap("Buy in, seat 3"), tablet.choose("500"), tablet.tap("Record the buy-in")
    assert tablet.touches == 4
    tablet.tap("Seat, seat 1"), tablet.type("Find a patron by name", "example"), tablet.tap("Find")
    tablet.choose("Example Patron (P1)"), tablet.tap("Seat them")
    tablet.go("Floor")
    tablet.touches = 0
    tablet.tap(re.compile("^BJ1")), tablet.tap("Rate, seat 1"), tablet.tap("100")
    tablet.says("rated at 100.00")
    assert tablet.touches == 3
    tablet.tap("Marker, seat 1"), tablet.choose("1,000"), tablet.sign("dan"), tablet.tap("Issue the marker")

    tablet.tap("Key a round")
    for seat, bet, result in ((1, "100", "win"), (3, "100", "double-lose")):
        tablet.page.locator(f"[name='bet.{seat}']").fill(bet)
        tablet.page.locator(f"[name='result.{seat}'][value='{result}']").check()
    tablet.tap("Record the round"), tablet.says("BJ1, round 2"), tablet.tap("Cancel")
    tablet.tap("Fill"), tablet.hundreds(10), tablet.tap("Raise the fill")
    tablet.tap("Leave, seat 1"), tablet.type("The chips that they take", "1100"), tablet.tap("They have left")

    tablet.hand_to("cara")
    tablet.tap("Sign slip 1"), tablet.sign("rick", "dan"), tablet.tap("Sign")
    tablet.tap("Transfer marker 1"), tablet.sign("bob"), tablet.tap("Transfer")

    # 20,000 + 1,000 filled - 500 bought - 1,000 drawn + 100 won is 19,600. The closer is 300 short.
    tablet.hand_to("bob")
    (
        tablet.go("Hand-over"),
        tablet.tap("Close BJ1"),
        tablet.hundreds(193),
        tablet.sign("dan"),
        tablet.tap("Close the table"),
    )
    tablet.says("P1 left with 1,100.00, owing 1,000.00.")
    tablet.tap("Answer")
    tablet.go("Hand-over"), tablet.tap("Close the shift"), tablet.sign("bea"), tablet.tap("Close the shift")

    tablet.hand_to("cora")
    tablet.tap(re.compile("^Count BJ1")), tablet.type("All the cash in the box", "500"), tablet.sign("cole")
    tablet.tap("Record the count")

    tablet.hand_to("ada")
    tablet.says("BJ1's tray is 300.00 short.")
    tablet.type("What happened", "Three chips were on the floor"), tablet.tap("Explain")
    tablet.tap("Sample the tape"), tablet.tap("Draw"), tablet.tap("Key check 1")
    assert "100" not in tablet.page.locator(".sheet").inner_text()
    tablet.choose("The players lost"), tablet.type("In all", "100"), tablet.tap("Record")
    tablet.go("Audit"), tablet.tap("Sign off"), tablet.tap("Sign off")
    tablet.says("Signed off by ada.")
    assert casino("audit verify --as ada")["verified"]


@pytest.fixture
def night(pit):
    pit.open("BJ2", "eve")
    pit.open("AR1", "fay", "--game roulette")
    pit("dealer rotate --store BJ1 BJ2")
    pit("seat BJ1 1 --patron P1")
    pit("marker issue BJ1 --patron P1 --amount 4000 --sign dan")
    pit("buy-in BJ1 --seat 3 --cash 1500")
    for result in ("lose", "win", "lose", "double-lose"):
        pit(f"play BJ1 1=500 3=50 {result} win --as dan")
        pit.wait(minutes=40)
    pit("play BJ1 1=25 3=50 KS 5H 6D 9C 6S stand double TD 9S 8C --as dan")
    pit("buy-in AR1 --seat 2 --cash 12000")
    pit("fill BJ1 --chips 100x20")
    pit("table close BJ2 --chips 100x314 --sign eve")
    pit('note "The light over BJ1 flickers"')
    return pit


SCREENS = {
    "bob": (
        "/floor /table/BJ1 /table/BJ1/seat/1/rate /table/BJ1/seat/1/marker /table/BJ1/round /table/BJ1/fill /open /fix "
        "/cage /dealers /hand-over /reports /reports/floor /replay/BJ1/5"
    ),
    "ada": "/audit /tape /reports/log",
    "cora": "/count-room /unlock",
}


def test_each_screen_fits_can_be_touched_and_passes_axe(night, tablet, server):
    page, axe, faults = tablet.page, Axe(), {}
    for name, paths in SCREENS.items():
        tablet.hand_to(name)
        for path in paths.split():
            page.goto(server.origin + path)
            for size, (width, height) in SIZES.items():
                page.set_viewport_size({"width": width, "height": height})
                if PICTURES:
                    page.screenshot(path=Path(PICTURES, f"{size}{path.replace('/', '-')}.png"), full_page=True)
                if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                    faults[path, size] = "wider than the screen"
                if small := page.evaluate(TOO_SMALL):
                    faults[path, size] = small
            if broken := axe.run(page, options={"iframes": False}).response["violations"]:
                faults[path] = [(each["id"], each["nodes"][0]["html"]) for each in broken]
    assert faults == {}


def test_a_page_follows_the_floor_and_says_when_it_cannot(pit, tablet, server):
    page = tablet.page
    page.goto(f"{server.origin}/table/BJ1")
    pit("seat BJ1 4 --patron P1")
    tablet.says("Example Patron")
    page.clock.install()
    page.reload()
    form = page.context.new_page()
    form.goto(f"{server.origin}/table/BJ1/seat/4/buy-in")
    stop(server)
    page.clock.fast_forward(20_000)
    tablet.says("The link is down. These figures are 20 seconds old.")
    form.get_by_label("Cash").fill("100")
    form.keyboard.press("Enter")
    expect(form.get_by_role("alert")).to_contain_text("this may not have been recorded")
    expect(form.get_by_label("Cash")).to_have_value("100")


def test_a_refusal_keeps_the_other_signers_pin_and_an_idle_tablet_locks_itself(pit, tablet, server):
    page = tablet.page
    pit("seat BJ1 1 --patron P1")
    page.clock.install()
    page.goto(f"{server.origin}/table/BJ1/seat/1/marker")
    tablet.type("Amount", "9000"), tablet.sign("dan")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Amount")).to_be_focused()
    expect(page.locator("[name='pin.0']")).to_have_value(PIN)
    with page.expect_navigation():
        page.clock.fast_forward(301_000)
    tablet.says("This device is locked.")
