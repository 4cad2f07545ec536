"""The console in Chromium. Every test also fails on a script error, a policy violation or a request to another host."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from connectors.post import Post
from tests.review.web.site import ATTACK
from tests.servers import wait_until

FLAGS = ("gpu", "quic", "background-networking", "component-update", "sync")
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=2</script> &amp; </p><b>bold'

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("the browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[f"--disable-{flag}" for flag in FLAGS])


@pytest.fixture
def page(browser, site):
    faults = []

    def note(message):
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    with browser.new_context(base_url=site.url) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
        yield page
    assert faults == []


def press(page, key):
    """Press a key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def log_in(page, site, name="mod_1"):
    page.goto(site.accounts.new_link(name))
    with page.expect_navigation(url=site.url + "/"):
        page.keyboard.press("Enter")


def shown(page):
    return page.locator(".reading > .text")


def test_a_link_logs_in_once_and_opening_it_does_not_spend_it(page, site):
    site.queue("first post")
    link = site.accounts.new_link("mod_1")
    page.goto("/queue")
    expect(page.get_by_role("heading")).to_have_text("Log in")

    for _ in range(2):  # a preview that runs scripts, then the person
        page.goto("/docs")
        page.goto(link)
        expect(page).to_have_url("/login")
    page.get_by_role("button", name="Log in").click()
    expect(shown(page)).to_have_text("first post")

    page.get_by_role("button", name="Log out").click()
    expect(page).to_have_url("/login")
    page.goto(link)
    page.get_by_text("This link works once").wait_for()
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("alert")).to_contain_text("has been used")


def test_one_key_decides_each_post_and_one_undoes(page, site):
    ids = site.queue("first", "second", "third")
    log_in(page, site)
    for key, text in (("u", "first"), ("d", "second"), ("e", "third")):
        expect(shown(page)).to_have_text(text)
        press(page, key)
    expect(page.get_by_role("heading", name="All caught up")).to_be_visible()
    assert site.states(ids) == ["upheld", "dismissed", "escalated"]

    press(page, "z")
    press(page, "z")
    expect(shown(page)).to_have_text("second")
    press(page, "u")
    expect(shown(page)).to_have_text("third")
    assert site.states(ids) == ["upheld", "upheld", "claimed"]


def test_typing_a_note_decides_nothing_and_it_is_kept_with_the_category(page, site):
    (id,) = site.queue("first")
    log_in(page, site)
    page.keyboard.type("nused as a dare\ncrel")
    page.keyboard.press("Escape")
    assert site.states([id]) == ["claimed"]
    press(page, "d")
    decision = site.desk.item(id).decision
    assert (decision.action, decision.note, decision.category) == ("dismiss", "used as a dare", "religion")


def test_a_key_held_down_decides_one_post(page, site):
    ids = site.queue("first", "second")
    log_in(page, site)
    with page.expect_navigation():
        page.keyboard.down("u")
    page.keyboard.down("u")
    page.keyboard.up("u")
    press(page, "d")
    assert site.states(ids) == ["upheld", "dismissed"]


def test_a_skipped_post_goes_to_someone_else_unless_the_skip_is_undone(page, site):
    first, _ = site.queue("first", "second")
    log_in(page, site)
    press(page, "s")
    expect(shown(page)).to_have_text("second")
    press(page, "z")
    expect(shown(page)).to_have_text("first")

    press(page, "s")
    press(page, "u")
    expect(page.get_by_role("heading", name="Nothing for you right now")).to_be_visible()
    assert [item.id for item in site.desk.pull("mod_2")] == [first]


def test_a_case_is_decided_and_undone_at_once(page, site):
    ids = site.queue_case()
    log_in(page, site)
    expect(page.get_by_role("region", name="Case 1").get_by_role("listitem")).to_have_count(2)
    press(page, "Shift+U")
    expect(page.get_by_role("status")).to_have_text("Upheld 3 posts.")
    assert site.states(ids) == ["upheld"] * 3

    press(page, "z")
    press(page, "3")
    page.keyboard.press("j")
    press(page, "Enter")
    press(page, "Shift+D")
    assert site.states(ids) == ["dismissed"] * 3


def test_the_lease_renews_and_a_decision_on_a_lost_one_is_refused(page, site):
    (id,) = site.queue("first")
    page.clock.install()
    log_in(page, site)
    until = site.desk.item(id).lease_until
    with page.expect_response("/renew"):
        page.clock.fast_forward(31_000)
    wait_until(lambda: site.desk.item(id).lease_until > until)

    site.desk.release(id, "mod_1")
    site.desk.decide(id, "dismiss", "mod_2")
    page.clock.fast_forward(31_000)
    expect(page.get_by_role("alert")).to_contain_text("no longer leased to you")
    press(page, "u")
    expect(page.get_by_role("alert")).to_contain_text("Not recorded")
    assert site.desk.item(id).decision.moderator == "mod_2"


def test_markup_in_a_post_is_shown_as_text_on_every_page(page, site):
    fields = {"author": MARKUP, "targets": (MARKUP + "2",), "context": MARKUP, "link": "javascript:document.title=3"}
    first, *_ = site.queue(*(Post(MARKUP, f'{n}"><b>\r\n/../%41', **fields) for n in range(3)))
    log_in(page, site)
    expect(shown(page)).to_have_text(MARKUP)
    expect(page.get_by_role("link", name="Original")).to_have_count(0)
    page.get_by_placeholder("Note").fill(MARKUP)
    with page.expect_navigation():
        page.get_by_role("button", name="Escalate", exact=True).click()
    assert site.states([first]) == ["escalated"]

    for path in ("/", "/queue", "/queue?state=escalated", "/cases", "/cases/1", "/audit", "/dashboard"):
        page.goto(path)
        expect(page.locator("main")).to_contain_text("<img src=x")
        expect(page.locator("main img, main script")).to_have_count(0)
        assert page.title().endswith("Upstander")


def test_text_is_blurred_until_revealed_and_evidence_counts_code_points(page, site):
    site.queue(Post("😀😀a rest", "1", link="https://example.org/1"))
    log_in(page, site)
    expect(shown(page)).not_to_have_css("filter", "none")
    expect(shown(page)).to_have_attribute("aria-hidden", "true")
    page.keyboard.press("r")
    expect(shown(page)).to_have_css("filter", "none")
    expect(page.locator("mark")).to_have_text("😀😀a")
    expect(page.get_by_role("link", name="Original")).to_have_attribute("href", "https://example.org/1")


def test_the_queue_is_searched_and_decided_in_bulk_by_keyboard(page, site):
    ids = site.queue("plum", "pear one", "pear two", "pear three")
    log_in(page, site)
    press(page, "2")
    page.keyboard.type("/PEAR")
    press(page, "Enter")
    page.keyboard.type("ujxjjx")  # with nothing selected, U does nothing
    expect(page.get_by_text("2 selected")).to_be_visible()
    press(page, "d")
    assert site.states(ids[1:]) == ["dismissed", "pending", "dismissed"]
    press(page, "z")
    assert site.states(ids[1:]) == ["pending"] * 3


def test_the_threshold_changes_after_a_preview(page, site):
    site.queue("scores 0.99", "scores 0.79")
    log_in(page, site, "admin")
    page.goto("/settings")
    page.get_by_label("New threshold").fill("0.9")
    press(page, "Enter")
    expect(page.get_by_role("form", name="Preview")).to_contain_text("1in place of 2")
    assert site.desk.settings().threshold is None
    page.get_by_role("button", name="Apply 0.9").click()
    expect(page.get_by_role("status")).to_contain_text("now 0.9")
    assert site.desk.settings().threshold == 0.9


def test_every_page_fits_a_phone(page, site):
    site.queue(Post(ATTACK + "w" * 400, "1" * 300, author="a" * 300, targets=("t" * 300,)))
    site.queue_case()
    page.set_viewport_size({"width": 340, "height": 700})
    log_in(page, site, "admin")
    for path in ("", "queue", "cases", "cases/1", "audit", "dashboard", "try", "settings", "users", "docs"):
        assert page.goto("/" + path).ok
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 340, path
