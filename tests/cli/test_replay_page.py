import pytest
from playwright.sync_api import expect

from tests.served import direct_only

ROUND = "1=25 3=50 KS 5H 6D 9C 6S stand double TD 9S 8C"
MARKUP = "</script><img src=x onerror=document.title=1>"


pytestmark = direct_only


@pytest.fixture
def replay(browser, pit, tmp_path):
    """Opens a table's first round. The page may ask for nothing but itself, and may raise no error."""
    file, requests, errors = tmp_path / "dispute.html", set(), []

    def opened(table="BJ1", **options):
        pit(f"replay {table} 1 --out {file}")
        page = browser.new_page(**options)
        page.on("request", lambda request: requests.add(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(file.as_uri())
        return page

    yield opened
    for context in browser.contexts:
        context.close()
    assert (requests, errors) == ({file.as_uri()}, [])


def on_felt(page, selector):
    return page.locator(f".scene:visible {selector}")


def test_buttons_keys_and_the_list_step_through_the_round(pit, replay):
    pit(f"play BJ1 {ROUND} --as dan")
    page, steps = replay(), pit("replay BJ1 1")["steps"]
    expect(on_felt(page, ".seat-3 .result")).to_contain_text("+100.00")

    page.get_by_role("button", name="Start").click()
    page.keyboard.press("ArrowLeft")
    expect(on_felt(page, ".card")).to_have_count(0)
    for number, step in enumerate(steps, 1):
        expect(page.locator("output")).to_have_text(f"Step {number} of {len(steps)}")
        expect(on_felt(page, ".text")).to_have_text(step["text"])
        page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Back").click()
    expect(on_felt(page, ".text")).to_have_text(steps[-2]["text"])

    page.locator(".step", has_text="doubles").click()
    expect(on_felt(page, ".seat-3 .card")).to_have_text(["5♥", "6♠"])
    page.get_by_role("button", name="Next").click()
    expect(on_felt(page, ".seat-3 .card")).to_have_text(["5♥", "6♠", "10♦"])
    expect(on_felt(page, ".seat-3 .stake")).to_have_text("100.00")
    expect(on_felt(page, "figcaption")).to_contain_text("keyed by dan")
    expect(page.locator("[aria-current=step]")).to_contain_text("Seat 3 gets")


def test_a_hole_card_is_face_down_until_it_is_turned(pit, replay):
    pit.open("BJ2", "eve", "--rules vegas")
    pit("play BJ2 1=10 8 6 8 split T stand 3 stand T T")
    page = replay("BJ2")
    expect(on_felt(page, ".dealer .card")).to_have_text(["6", "10", "10"])
    page.locator(".step", has_text="splits").click()
    expect(on_felt(page, ".dealer .back")).to_have_count(1)
    expect(on_felt(page, ".seat-1 .hand")).to_have_count(2)
    expect(page.locator(".steps .departure")).to_contain_text("Basic strategy: double")


def test_corrections_are_told_and_what_was_typed_stays_text(pit, replay):
    pit(f"play BJ1 {ROUND}")
    pit(f"amend BJ1 --round 1 1=25 KS 6D 9C stand 9S 2C --reason '{MARKUP}' --sign dan")
    pit("mispay BJ1 --round 1 --seat 1 --net 50 --reason Doubled --sign dan")
    page = replay()
    expect(page.locator("#corrections p").first).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("#results td")).to_have_text(["1", "guest BJ1-1", "+25.00", "+50.00", "+25.00"])
    expect(page.locator("#words code").last).to_have_text(ROUND)
    page.keyboard.press("Home")
    expect(on_felt(page, ".mark")).to_have_text("No longer stands")


def test_it_reads_without_javascript(pit, replay):
    pit(f"play BJ1 {ROUND}")
    page = replay(java_script_enabled=False)
    expect(page.locator("nav")).to_be_hidden()
    expect(on_felt(page, ".dealer .points")).to_have_text("23")
    expect(page.locator(".steps")).to_contain_text("21 against 23: 1:1 on 100.00")
    expect(page.locator("footer")).to_contain_text(pit("status")["head"]["hash"])


def test_seven_boxes_fit_a_phone_and_print_without_the_buttons(pit, replay):
    pit(f"play BJ1 {' '.join(f'{seat}=500' for seat in range(1, 8))} {'T ' * 15} {'stand ' * 7} 9")
    page = replay(viewport={"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.emulate_media(media="print")
    expect(page.locator("nav")).to_be_hidden()
    expect(on_felt(page, ".result")).to_have_count(7)


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        (["play BJ1 1=25 K"], "running"),
        (["play BJ1 1=25", "undo BJ1 --reason Slip"], "running"),
        (["play BJ1 1=25 K", "void BJ1 --round 1 --reason Misdeal --sign dan"], "void"),
        ([f"play BJ1 {ROUND}", "void BJ1 --round 1 --reason Misdeal --sign dan"], "void"),
    ],
)
def test_a_round_that_did_not_settle_has_a_page_too(pit, replay, lines, status):
    for line in lines:
        pit(line)
    expect(replay().locator(".status")).to_have_text(status)
