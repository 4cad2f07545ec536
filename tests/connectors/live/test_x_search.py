import logging
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from connectors.errors import ConnectorError
from connectors.x.api import Api
from connectors.x.budget import Budget
from tests.connectors.live import x_faults as faults
from tests.connectors.live.x_server import SEARCH, TOKEN


def publish(x, count, text="topic", age=0):
    return [x.publish(f"{text} {number}", age=age) for number in range(count)]


def test_every_page_arrives_and_a_second_run_reads_only_what_is_new(x, watch_x, inbox):
    first = publish(x, 250)
    watch_x()
    second = publish(x, 3)
    watch_x()
    assert inbox.ids() == first + second


def test_a_first_run_buys_only_the_history_asked_for_and_more_can_be_asked_for_later(x, watch_x, inbox):
    old, recent = publish(x, 5, age=5 * 3600), publish(x, 5, age=600)
    watch_x()
    assert (inbox.ids(), x.bill) == (recent, 15)
    watch_x(hours=1000)
    assert inbox.ids() == old + recent


def test_each_query_and_queue_has_its_own_cursor(x, watch_x, inbox):
    other, topic = publish(x, 2, "other"), publish(x, 2)
    watch_x(queries=["topic"])
    watch_x(queries=["topic", "other"])
    assert inbox.ids() == other + topic
    watch_x(queries=["topic"], queue="second")
    assert inbox.ids() == sorted(other + topic + topic)


def test_a_long_retweet_arrives_whole_under_its_originals_key(x, watch_x, inbox):
    original = x.publish("cut…", author=7, age=7200, note_tweet={"text": "whole &amp; long"})
    x.publish(
        "RT @User_7: topic cut…",
        referenced_tweets=[{"type": "retweeted", "id": original}],
        entities={"mentions": [{"username": "User_7", "id": "7"}]},
    )
    watch_x()
    [post] = inbox.events
    assert (post.text, post.author, post.key, post.via) == ("whole & long", "user_7", f"x:{original}", "x-api")


@pytest.mark.parametrize(
    "fault",
    [
        faults.RATE_LIMIT,
        faults.rate_limit(1),
        faults.rate_limit("soon"),
        faults.HTML_503,
        faults.HTML_200,
        faults.ONLY_ERRORS,
        faults.Reply(500, ["odd"]),
        faults.CUT,
        faults.STALL,
    ],
    ids=lambda fault: str(fault)[:40],
)
def test_a_passing_fault_between_pages_is_waited_out_and_loses_nothing(x, watch_x, inbox, caplog, fault):
    offered = publish(x, 150)
    x.faults[SEARCH] = [None, fault]
    watch_x()
    assert inbox.ids() == offered
    assert re.search(r"; waiting [\d.]+ s, until \d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC\.", caplog.text)


def test_a_rate_limit_is_waited_out_until_its_reset_or_else_for_longer_each_time(x, watch_x, caplog):
    x.faults[SEARCH] = [faults.RATE_LIMIT, faults.RATE_LIMIT, faults.rate_limit(int(time.time()) + 400)]
    watch_x()
    first, second, third = map(float, re.findall(r"rate limit is reached; waiting (\S+) s", caplog.text))
    assert (first, second) == (60, 120)
    assert 240 < third <= 401


@pytest.mark.parametrize(
    ("fault", "mend"),
    [
        (faults.invalid("There were errors processing your request: no viable alternative"), "no viable.*correct"),
        (faults.UNAUTHORIZED, "set UPSTANDER_X_TOKEN"),
        (faults.NO_CREDIT, "buy credits"),
        (faults.NOT_ENROLLED, "attach it to a project"),
        (faults.USAGE_CAP, "usage cap; raise it"),
        (faults.Reply(302, "", (("Location", "/2/tweets"),)), "check --x-api"),
    ],
)
def test_a_fatal_error_names_its_mend_and_the_next_run_goes_on(x, watch_x, inbox, fault, mend):
    offered = publish(x, 150)
    x.faults[SEARCH] = [None, fault]
    with pytest.raises(ConnectorError, match=mend):
        watch_x()
    watch_x()
    assert inbox.ids() == offered


def test_a_page_with_partial_errors_goes_through_and_its_missing_post_is_deleted(x, watch_x, inbox):
    reply = x.publish("topic", referenced_tweets=[{"type": "replied_to", "id": "456"}])
    watch_x()
    assert (inbox.ids(), inbox.ids("delete")) == ([reply], ["456"])


def test_a_stale_cursor_is_reported_and_the_last_seven_days_are_read(x, watch_x, inbox, travel, caplog):
    watch_x()
    travel(days=9)
    offered = publish(x, 120, age=6 * 86_400)
    watch_x()
    assert inbox.ids() == offered
    assert caplog.text.count("X searches only seven days") == 1


def test_a_gap_that_has_partly_expired_is_read_as_far_as_it_can_be(x, watch_x, inbox, travel, caplog):
    offered = publish(x, 100)
    watch_x(budget=100, hours=100)
    assert len(inbox.events) < 100
    travel(days=5)
    watch_x()
    assert inbox.ids() == offered
    assert "X searches only seven days" in caplog.text


def test_a_quiet_query_never_goes_stale(watch_x, travel, caplog):
    for _ in range(4):
        watch_x()
        travel(days=4)
    assert "seven days" not in caplog.text


def test_a_refused_page_token_is_replaced_by_the_oldest_id_read(x, watch_x, inbox):
    offered = publish(x, 150)
    x.faults[SEARCH] = [None, faults.invalid("The 'next_token' query parameter value is not valid.")]
    watch_x()
    assert inbox.ids() == offered


def test_a_dead_sink_never_moves_the_cursor(x, watch_x, inbox):
    offered = publish(x, 150)
    inbox.dead = True
    with pytest.raises(ConnectorError, match="sink is dead"):
        watch_x()
    inbox.dead = False
    watch_x()
    assert inbox.ids() == offered


def test_the_budget_holds_across_restarts_and_the_crawl_goes_on_the_next_day(x, watch_x, inbox, travel, caplog):
    offered = publish(x, 150)
    for _ in range(2):
        watch_x(budget=300)
        assert 250 < x.bill <= 300
    assert re.search(r"budget is used up; reading goes on at \S+ 00:00:00 UTC", caplog.text)
    travel(days=1)
    offered += publish(x, 5)
    read = len(inbox.events)
    watch_x(budget=300)
    assert inbox.events[read].id == offered[-1], "new posts do not wait behind the old pages"
    assert inbox.ids() == offered
    assert x.bill == 3 * len(offered), "nothing is paid for twice"


def test_a_running_watcher_reads_on_at_midnight(x, watch_x, inbox, travel, caplog):
    offered = publish(x, 40)

    def script():
        yield lambda: "used up" in caplog.text
        travel(days=1)
        yield lambda: inbox.has(offered)

    watch_x(script(), budget=120)
    assert inbox.ids() == offered


def test_the_ledger_agrees_with_the_bill_for_users_and_expansions(x, watch_x, tmp_path):
    parent = x.publish("a parent", age=7200)
    for author in (7, 7, 8):
        x.publish("topic", author, referenced_tweets=[{"type": "replied_to", "id": parent}])
    watch_x()
    assert Budget(tmp_path, 1000).spent == x.bill == 3 + 1 + 2 * 2


def test_watchers_side_by_side_do_not_overspend_one_budget(x, watch_x):
    words = ["alpha", "bravo", "charlie", "delta"]
    for word in words:
        publish(x, 200, word)
    with ThreadPoolExecutor(len(words)) as pool:
        list(pool.map(lambda word: watch_x(queries=[word], queue=word, budget=500), words))
    assert 450 < x.bill <= 500


def test_a_second_watcher_of_one_query_is_refused(watch_x):
    def script():
        with pytest.raises(ConnectorError, match="Another watcher follows topic"):
            watch_x()
        yield lambda: True

    watch_x(script())


@pytest.mark.parametrize(("content", "cause"), [("{", "is damaged"), ('{"version": 9, "state": 1}', "version 9")])
def test_an_unreadable_cursor_is_refused(watch_x, tmp_path, content, cause):
    watch_x()
    next(tmp_path.glob("x-cursor-*.json")).write_text(content)
    with pytest.raises(ConnectorError, match=cause):
        watch_x()


def test_the_token_reaches_no_log_error_or_file_even_if_the_server_repeats_it(x, watch_x, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    x.faults[SEARCH] = [faults.problem(500, f"Bearer {TOKEN}"), faults.invalid(f"Bearer {TOKEN}")]
    with pytest.raises(ConnectorError, match="Bearer") as error:
        watch_x()
    assert TOKEN not in caplog.text + str(error.value) + "".join(file.read_text() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    "url", ["http://x.invalid", "http://127.0.0.1.invalid", "http://x.invalid\\@127.0.0.1", "x.invalid", "https://"]
)
def test_the_token_is_not_sent_over_plain_http_beyond_loopback(url, tmp_path):
    with pytest.raises(ConnectorError, match="must be an https"):
        Api(url, TOKEN, Budget(tmp_path, 1000))  # makes no request


def test_plain_http_to_loopback_passes_no_proxy(x, watch_x, inbox, monkeypatch):
    monkeypatch.setenv("http_proxy", x.url)
    monkeypatch.setenv("no_proxy", "")
    targets = []
    handler = x.RequestHandlerClass
    monkeypatch.setattr(handler, "log_request", lambda self, *_: targets.append(self.path))
    watch_x()
    assert targets and all(target.startswith(SEARCH) for target in targets)  # a proxy is sent the whole URL
