from concurrent.futures import ThreadPoolExecutor

import pytest

from review.errors import Conflict, NotFound, ReviewError
from review.records import Filter
from tests.review.desk import INSTANT, deletion, ids, post, store


@pytest.fixture(autouse=True)
def three_posts(redis):
    store(redis, post(1), post(2), post(3), score=[0.9, 0.8, 0.7], category=["religion", "age", "other"])


def test_pull_leases_the_top_posts_to_one_moderator(desk):
    assert [(item.id, item.holder) for item in desk.pull("mod_1", 2)] == [("x:1", "mod_1"), ("x:2", "mod_1")]
    assert ids(desk.pull("mod_2", 2)) == ["x:3"]
    assert ids(desk.held("mod_1")) == ["x:1", "x:2"]
    assert (desk.stats().pending, desk.stats().claimed) == (0, 3)


def test_expired_lease_returns_the_post_to_its_place(desk):
    desk.pull("mod_1", lease=INSTANT)
    assert (desk.stats().pending, desk.stats().claimed) == (3, 0)
    assert ids(desk.pull("mod_2")) == ["x:1"]


def test_lost_lease_can_be_neither_renewed_nor_decided_on(desk):
    desk.pull("mod_1", lease=INSTANT)
    with pytest.raises(Conflict, match="no longer leased"):
        desk.renew("x:1", "mod_1")
    with pytest.raises(Conflict, match="no longer leased"):
        desk.decide("x:1", "uphold", "mod_1", leased=True)
    desk.pull("mod_2")
    with pytest.raises(Conflict, match="leased to mod_2"):
        desk.decide("x:1", "uphold", "mod_1")


def test_renewing_extends_a_lease(desk):
    [item] = desk.pull("mod_1", lease=100)
    assert desk.renew("x:1", "mod_1", lease=1000).lease_until >= item.lease_until + 900


def test_skipped_post_goes_to_someone_else_and_a_released_one_to_anyone(desk):
    desk.pull("mod_1", 2)
    desk.skip("x:1", "mod_1")
    desk.release("x:2", "mod_1")
    assert ids(desk.pull("mod_1", 3)) == ["x:2", "x:3"]
    assert ids(desk.pull("mod_2")) == ["x:1"]


def test_moderator_is_not_given_the_categories_they_opted_out_of(desk):
    assert ids(desk.pull("mod_1", 3, without=["religion", "other"])) == ["x:2"]


def test_decision_is_audited_and_never_overwritten(desk):
    item = desk.decide("x:1", "uphold", "mod_1", note="plain abuse", category="gender")
    assert (item.state, item.decision.note, item.decision.category) == ("upheld", "plain abuse", "gender")
    with pytest.raises(Conflict, match="already upheld by mod_1"):
        desk.decide("x:1", "dismiss", "mod_2")
    [entry] = desk.audit().entries
    assert (entry.action, entry.moderator, entry.post, entry.note) == ("uphold", "mod_1", "x:1", "plain abuse")


def test_escalation_waits_to_be_settled_and_undo_restores_it(desk):
    desk.decide("x:1", "escalate", "mod_1", note="unsure")
    assert ids(desk.items(Filter(state="escalated"))) == ["x:1"]
    with pytest.raises(Conflict, match="escalated by mod_1"):
        desk.decide("x:1", "escalate", "mod_2")
    assert desk.decide("x:1", "dismiss", "mod_2").state == "dismissed"
    desk.undo("mod_2")
    assert (desk.item("x:1").state, desk.item("x:1").decision.note) == ("escalated", "unsure")


def test_bulk_decision_spares_anothers_lease_and_is_undone_at_once(desk):
    desk.pull("mod_2")
    outcome = desk.decide_many(["x:1", "x:2", "x:3", "x:3", "x:9"], "dismiss", "mod_1")
    assert (outcome.done, list(outcome.refused)) == (["x:2", "x:3"], ["x:1", "x:9"])
    assert sorted(desk.undo("mod_1").done) == ids(desk.items()) == ["x:2", "x:3"]


def test_undo_goes_back_one_decision_at_a_time(desk):
    for id in ("x:1", "x:2", "x:3"):
        desk.decide(id, "uphold", "mod_1")
    desk.undo("mod_1", "x:2")
    assert desk.undo("mod_1", lease=60).done == ids(desk.held("mod_1")) == ["x:3"]
    assert desk.undo("mod_1").done == ["x:1"]
    with pytest.raises(Conflict, match="no decision"):
        desk.undo("mod_1")
    assert [entry.action for entry in desk.history("x:1")] == ["uphold", "undo"]


def test_undo_that_is_refused_does_not_take_back_an_older_decision(redis, desk):
    desk.decide("x:1", "uphold", "mod_1")
    desk.decide("x:2", "uphold", "mod_1")
    store(redis, deletion(2))
    with pytest.raises(Conflict, match="deleted"):
        desk.undo("mod_1")
    assert desk.item("x:1").state == "upheld"


def test_anothers_decision_is_undone_only_on_purpose(desk):
    desk.decide("x:1", "uphold", "mod_1")
    with pytest.raises(Conflict, match="decided by mod_1"):
        desk.undo("mod_2", "x:1")
    assert desk.undo("mod_2", "x:1", anyones=True).done == ["x:1"]


@pytest.mark.parametrize(
    ("ask", "error"),
    [
        (lambda desk: desk.decide("x:9", "uphold", "mod_1"), NotFound),
        (lambda desk: desk.decide_case(10**30, "uphold", "mod_1"), NotFound),
        (lambda desk: desk.decide("x:1", "ban", "mod_1"), ReviewError),
        (lambda desk: desk.decide("x:1", "uphold", "mod_1", category="height"), ReviewError),
        (lambda desk: desk.decide("x:1", "uphold", "mod_1", note="x" * 2001), ReviewError),
        (lambda desk: desk.decide("x:1", "uphold", "mod_1", note="\udcff"), ReviewError),
        (lambda desk: desk.pull("mod\x1b[2J"), ReviewError),
        (lambda desk: desk.pull(""), ReviewError),
        (lambda desk: desk.pull("mod_1", 0), ReviewError),
        (lambda desk: desk.pull("mod_1", lease=float("nan")), ReviewError),
        (lambda desk: desk.pull("mod_1", without=["height"]), ReviewError),
        (lambda desk: desk.page(cursor="kqFhAQ=="), ReviewError),
        (lambda desk: desk.page(cursor="é"), ReviewError),
        (lambda desk: desk.audit(cursor="+"), ReviewError),
        (lambda desk: desk.set_threshold(float("nan"), "admin"), ReviewError),
        (lambda desk: desk.set_retention(0, "admin"), ReviewError),
        (lambda desk: desk.set_sample_rate(0.5, "admin"), ReviewError),
        (lambda desk: desk.set_webhook("not a url", "admin"), ReviewError),
    ],
)
def test_bad_request_is_refused_and_changes_nothing(desk, ask, error):
    with pytest.raises(error):
        ask(desk)
    assert (desk.stats().pending, desk.audit().entries) == (3, [])


def test_moderators_at_once_never_share_a_post(redis, desk):
    store(redis, *(post(n, target=f"user_{n % 40}") for n in range(4, 501)))

    def work(name):
        return [item.id for items in iter(lambda: desk.pull(name, 3), []) for item in items]

    with ThreadPoolExecutor(50) as pool:
        pulled = [id for share in pool.map(work, (f"mod_{n}" for n in range(50))) for id in share]
    assert len(pulled) == len(set(pulled)) == 500
