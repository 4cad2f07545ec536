import csv
from datetime import datetime

import pytest

from review.layout import Keys
from review.records import Filter
from tests.review.desk import DAY, HOUR, NOON, deletion, ids, post, store
from tests.servers import ROOT


def attacks(numbers, target="user_t", author=None, gap=HOUR):
    return [post(n, target=target, author=author or f"user_{n}", time=NOON + n * gap) for n in numbers]


def test_examples_repeat_offender_and_pile_on_are_one_case_each_above_lone_posts_of_the_same_score(redis, desk):
    with (ROOT / "examples/posts.csv").open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["label"] == "1"]
    for row in rows:
        time, target = datetime.fromisoformat(row["time"]).timestamp(), row["targets"].partition(" ")[0]
        store(redis, post(row["id"], row["text"], target, author=row["author"], time=time), score=0.9)

    cases = {case.target: (case.kind, case.posts) for case in desk.cases()}
    aimed = {target: sum(row["targets"] == target for row in rows) for target in ("user_002", "user_003")}
    assert len(desk.cases()) == 2
    assert cases == {"user_002": ("repeat", aimed["user_002"]), "user_003": ("pile-on", aimed["user_003"])}
    in_a_case = [item.case is not None for item in desk.items()]
    assert in_a_case == [True] * sum(aimed.values()) + [False] * (len(rows) - sum(aimed.values()))


def test_worse_and_longer_waiting_posts_come_first(redis, desk):
    store(redis, post("plain"), post("later"), post("surer"), score=[0.8, 0.8, 0.85])
    store(redis, post("severe"), score=0.8, severity="high")
    assert ids(desk.items()) == ["x:severe", "x:surer", "x:plain", "x:later"]
    before = desk.item("x:plain")
    lane = Keys("default").lane + "other"
    assert redis.zscore(lane, "px:plain") / 1e6 == pytest.approx(before.queued_at - 90 * HOUR, abs=1)  # a point an hour


def test_urgent_post_goes_to_the_very_top_without_its_case(redis, desk):
    store(redis, *attacks(range(30), "user_big"), score=1.0, severity="high")
    store(redis, *attacks(range(40, 43)), score=0.5, severity="low", urgent=[False, True, False])
    order = list(desk.items())
    assert ids([order[0], *order[-2:]]) == ["x:41", "x:40", "x:42"]
    assert order[0].why[0].startswith("urgent") and order[0].case == order[-1].case


def test_each_post_says_why_it_is_where_it_is(redis, desk):
    store(redis, *attacks(range(4), author="user_a"))
    assert desk.item("x:0").why == [
        "repeat case 1: 4 posts by one author at user_t in 3 h",
        "score 0.90",
        "middle severity",
        "4 flagged posts by its author within a day",
    ]


def test_cases_go_by_when_posts_were_written_not_when_they_came(redis, desk):
    store(redis, *attacks(range(5), gap=2 * DAY))
    assert desk.cases() == []
    store(redis, *attacks(range(1000, 1003)), *attacks(range(2000, 2004)))
    assert [case.posts for case in desk.cases()] == [4, 3]


def test_late_post_that_bridges_two_cases_makes_them_one(redis, desk):
    store(redis, *attacks([0, 1, 2, 40, 41, 42, 43]))
    desk.pull("mod_1", 5)
    store(redis, *attacks([20]))
    [case] = desk.cases()
    assert (case.posts, case.open, case.authors) == (8, 8, 8)
    assert ids(desk.case_posts(case.id)) == [f"x:{n}" for n in (0, 1, 2, 20, 40, 41, 42, 43)]


def test_original_that_follows_its_repost_joins_the_case_of_its_own_time(redis, desk):
    store(redis, post(9, "attack 2", "user_t", author="user_2", repost_of="2", time=NOON + 9 * DAY), *attacks([0, 1]))
    assert desk.cases() == []
    store(redis, *attacks([2]))
    assert [case.posts for case in desk.cases()] == [3]


def test_author_who_attacks_many_targets_rises_without_a_case(redis, desk):
    store(redis, post("lone"), *(post(n, target=f"user_{n}", author="@User_A" if n else "user_a") for n in range(3)))
    assert (ids(desk.items()), desk.cases()) == (["x:0", "x:1", "x:2", "x:lone"], [])


def test_posts_without_author_or_time_still_make_a_case(redis, desk):
    store(redis, *(post(n, target="user_t") for n in range(3)), post(4), post(5), post(6))
    assert [(case.kind, case.posts) for case in desk.cases()] == [("pile-on", 3)]


def test_decided_and_deleted_attacks_still_count_as_repetition(redis, desk):
    store(redis, *attacks([0, 1], author="user_a"))
    desk.decide("x:0", "uphold", "mod_1")
    store(redis, deletion(1), *attacks([2], author="user_a"))
    assert [(case.kind, case.posts, case.open) for case in desk.cases()] == [("repeat", 3, 1)]


def test_case_is_decided_and_undone_at_once_sparing_anothers_lease(redis, desk):
    store(redis, *attacks(range(1200), gap=1), post("lone"))
    [theirs], _ = desk.pull("mod_2"), desk.pull("mod_1")
    outcome = desk.decide_case(1, "uphold", "mod_1")
    assert (len(outcome.done), list(outcome.refused)) == (1199, [theirs.id])
    assert ids(desk.items()) == ["x:lone"]
    assert len(desk.undo("mod_1").done) == len(list(desk.items(Filter(case=1)))) == 1199


def test_one_more_post_costs_the_same_in_a_huge_case(redis):
    def commands_for(number):
        redis.config_resetstat()
        store(redis, *attacks([number], gap=1))
        return sum(command["calls"] for command in redis.info("commandstats").values())

    store(redis, *attacks(range(10), gap=1))
    in_a_small_case = commands_for(10)
    store(redis, *attacks(range(11, 3000), gap=1))
    assert commands_for(3000) == in_a_small_case
