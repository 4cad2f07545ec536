"""The console's pages and forms, where no browser is needed."""

import html
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.post import Post
from review.web.console import charts
from review.web.console.text import pieces
from tests.review.web.site import ATTACK


def test_an_empty_console_says_what_to_do(site):
    console = site.console()
    for path, words in {
        "/": "upstander replay",
        "/queue": "Flagged posts wait here",
        "/queue?state=escalated": "No escalations",
        "/queue?search=fig": "No post matches",
        "/cases": "No open cases",
        "/audit": "No entries",
        "/dead-letters": "No dead letters",
        "/dashboard?span=month": "No posts arrived in the last month",
    }.items():
        assert words in console.get(path).text


def test_reloading_the_review_page_takes_no_second_post(site):
    ids, console = site.queue("fig", "pear"), site.console()
    assert "fig" in console.get("/").text and "fig" in console.get("/").text
    assert site.states(ids) == ["claimed", "pending"]
    assert "fig" in console.get("/queue").text


def test_opting_out_gives_the_post_back_and_hides_its_text(site):
    ids, console = site.queue("quince", "pear", category=["age", "other"]), site.console()
    console.get("/")
    assert 'data-theme="dark"' in console.submit("/preferences", without=["age"], theme="dark").text
    for answer in (console.get("/"), console.get("/queue"), console.get("/post", params={"id": ids[0]})):
        assert "quince" not in answer.text and "veiled" not in answer.text
    assert site.states(ids) == ["pending", "claimed"]


def test_a_page_that_lost_its_lease_cannot_decide_the_case(site):
    ids = site.queue_case()
    assert "Not recorded" in site.console().submit("/cases/1/decide/uphold", id=ids[0], leased=True).text
    assert site.desk.stats().decided == 0


def test_an_escalation_shows_its_note_and_is_decided_from_its_page(site):
    (id,), console = site.queue("fig"), site.console()
    site.desk.decide(id, "escalate", "mod_2", note="second opinion, please")
    assert "second opinion, please" in console.get("/queue?state=escalated").text
    assert "/decide/escalate" not in console.get("/post", params={"id": id}).text
    console.submit("/decide/uphold", id=id, back="/queue")
    assert "Undo this decision" in console.get("/post", params={"id": id}).text


def test_next_leads_through_the_whole_queue(site):
    site.queue(*(f"fig{n}" for n in range(5)))
    console, path, seen = site.console(), "/queue?limit=2", []
    while path:
        page = console.get(path).text
        seen += re.findall(r"</mark>(\d)", page)
        path = (later := re.search(r'href="([^"]+)" aria-keyshortcuts="]"', page)) and html.unescape(later[1])
    assert seen == list("01234")


def test_a_tried_text_is_scored_and_not_stored(site):
    page = site.console().submit("/try", text=ATTACK).text
    assert ">Flagged<" in page and "<mark>" in page
    assert site.desk.stats().seen == 0


def test_an_admins_forms_change_settings_and_users(site):
    console, ids = site.console("admin"), site.queue_case()
    assert console.submit("/settings/erase", author="user_01").status_code == 422  # not confirmed
    assert "Erased 3 posts" in console.submit("/settings/erase", author="user_01", sure="on").text
    assert "erased with its author" in console.get("/post", params={"id": ids[0]}).text
    console.submit("/settings/sample-rate", percent=2)
    console.submit("/settings/retention", days=7)
    assert "not a retention period" in console.submit("/settings/retention", days=0).text
    assert (site.desk.settings().sample_rate, site.desk.settings().retention_days) == (0.02, 7)
    assert "whsec_" in console.submit("/settings/webhook", url=site.url).text
    assert "Webhooks are off" in console.submit("/settings/webhook", url="").text
    assert "0 webhooks" in console.submit("/settings/retry-webhooks", url="").text

    assert "ups_token_" in console.submit("/users/add", name="user_07", role="moderator").text
    assert "/login#" in console.submit("/users/link", name="user_07").text
    assert "ups_token_" in console.submit("/users/token", name="user_07").text
    assert "Revoked user_07" in console.submit("/users/revoke", name="user_07").text


def test_a_post_with_an_impossible_time_still_has_its_pages(site):
    site.queue(*(Post("fig", str(n), targets=("user_02",), time=1e18) for n in range(3)))
    console = site.console()
    assert {console.get(path).status_code for path in ("/", "/queue", "/cases", "/cases/1", "/dashboard")} == {200}


@settings(derandomize=True, deadline=None)
@given(st.text("ab<😀 ", max_size=20), st.lists(st.tuples(st.integers(-2, 25), st.integers(-2, 25))))
def test_highlighting_keeps_the_text_and_marks_just_the_evidence(text, evidence):
    cut = pieces(text, evidence)
    assert "".join(piece for piece, _ in cut) == text
    marks = [marked for piece, marked in cut for _ in piece]
    assert marks == [any(start <= place < end for start, end in evidence) for place in range(len(text))]


def test_a_shortened_text_keeps_its_evidence_and_an_override_is_spelled_out():
    assert ("idiot", True) in pieces("a" * 900 + "idiot" + "a" * 900, [(900, 905)], limit=100)
    assert pieces("\u202etoidi", [(1, 6)]) == [("⟦RLO⟧", False), ("toidi", True)]


def test_columns_stack_to_scale_and_a_line_breaks_at_a_gap():
    chart = charts.columns(["then", "now"], {"low": [0, 10], "high": [0, 20]})
    assert chart.ticks == ["40", "20", "0"]
    assert chart.bars == ["M55.50 75.00h39.00v25.00h-39.00z", "M55.50 25.00h39.00v50.00h-39.00z"]
    assert charts.line(list("abcd"), "rate", [0.1, None, 0.2, 0], shares=True).line.count("M") == 2
