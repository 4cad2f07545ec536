import random

import pytest

from review.records import Filter
from tests.review.desk import NOON, ids, post, store

CATEGORIES = ["age", "gender", "other"]


@pytest.fixture
def mixed(redis):
    chance = random.Random(1)
    posts = [post(n, target=f"user_{chance.randrange(40)}", author=f"user_a{n % 50}", time=NOON) for n in range(120)]
    scores = [chance.choice([0.6, 0.7, 0.9]) for _ in posts]
    categories, urgent = [chance.choice(CATEGORIES) for _ in posts], [n % 29 == 0 for n in range(120)]
    store(redis, *posts, score=scores, category=categories, urgent=urgent)


def paged(desk, where, limit):
    found, cursor = [], ""
    while cursor is not None:
        page = desk.page(where, limit=limit, cursor=cursor)
        found, cursor = found + ids(page.items), page.next
    return found


@pytest.mark.parametrize("without", [(), ("age",)])
def test_list_shows_the_order_in_which_posts_are_pulled(mixed, desk, without):
    listed = list(desk.items(Filter(without=without)))
    assert [item.priority for item in listed] == sorted((item.priority for item in listed), reverse=True)
    for expected in listed:
        assert ids(desk.pull("mod_1", without=without)) == [expected.id]
        desk.decide(expected.id, "uphold", "mod_1")
    assert desk.pull("mod_1", without=without) == []


@pytest.mark.parametrize("where", [Filter(), Filter(category="age"), Filter(min_score=0.8), Filter(case=1)])
def test_pages_of_any_size_add_up_to_the_whole_list(mixed, desk, where):
    whole = ids(desk.page(where, limit=1000).items)
    assert len(whole) >= 3
    assert paged(desk, where, 1) == paged(desk, where, 7) == whole


def test_cursor_survives_the_posts_around_it_being_decided(mixed, desk):
    whole, first = ids(desk.items()), desk.page(limit=10)
    desk.decide_many(whole[:12], "dismiss", "mod_1")
    assert ids(desk.page(limit=5, cursor=first.next).items) == whole[12:17]


def test_filters_and_search_narrow_the_list(redis, desk):
    posts = (
        post(1, 'Größe "IDIOT" 笨蛋', "user_t", author="User_A"),
        post(2, "fool", "user_u", author="user_b"),
        post(3),
    )
    store(redis, *posts, severity=["high", "low", "low"])
    desk.decide("x:3", "dismiss", "mod_1")
    for where in (
        Filter(search='GRÖßE "id'),
        Filter(search="笨蛋"),
        Filter(search="Ö"),
        Filter(search="X:1"),
        Filter(author="@user_a"),
        Filter(target="USER_T"),
        Filter(severity="high"),
    ):
        assert ids(desk.items(where)) == ["x:1"]
    assert ids(desk.items(Filter(state="decided", moderator="mod_1"))) == ["x:3"]
    assert ids(desk.items(Filter(state="decided", moderator="mod_2"))) == []


def test_search_reads_a_bounded_number_of_posts_and_can_go_on(redis, desk):
    store(redis, *map(post, range(20_010)), post("last", "a needle", author="user_a"))
    first = desk.page(Filter(search="needle"))
    assert (first.items, first.scanned) == ([], 20_000)
    assert ids(desk.page(Filter(search="needle"), cursor=first.next).items) == ["x:last"]
    assert desk.page(Filter(author="user_a")).scanned == 1


def test_audit_log_is_paged_newest_first(mixed, desk):
    for number in range(5):
        desk.decide(f"x:{number}", "uphold", f"mod_{number % 2}")
    first = desk.audit(limit=2, moderator="mod_0")
    second = desk.audit(limit=2, moderator="mod_0", cursor=first.next)
    assert ([entry.post for entry in first.entries + second.entries], second.next) == (["x:4", "x:2", "x:0"], None)
