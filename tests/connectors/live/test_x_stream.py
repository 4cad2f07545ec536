import time

import pytest

from connectors.errors import ConnectorError
from connectors.x.budget import Budget
from connectors.x.ids import time_of
from tests.connectors.live import x_faults as faults
from tests.connectors.live.x_server import RULES, SEARCH, STREAM
from tests.servers import wait_until


def settled(x, or_after=float("inf")):
    """True once the stream is open and search has stopped polling, or after so many requests."""
    seen, since = None, 0

    def condition():
        nonlocal seen, since
        if not x.stream or seen != len(x.requests):
            seen, since = len(x.requests), time.monotonic()
        return time.monotonic() - since > 0.2 or seen >= or_after

    return condition


def test_posts_come_by_stream_once_search_has_caught_up(x, watch_x, inbox):
    offered = [x.publish("topic before")]

    def script():
        yield settled(x)
        x.faults[SEARCH] = [faults.HTML_503] * 1000
        offered.append(x.publish("topic during"))
        yield lambda: inbox.has(offered)

    watch_x(script(), stream=True)
    assert inbox.ids() == offered


@pytest.mark.parametrize(
    "ending", [faults.CUT, faults.STALL, faults.CLOSE, faults.HALF_A_LINE, faults.OPERATIONAL_DISCONNECT]
)
def test_posts_missed_when_the_stream_ends_are_found_by_search(x, watch_x, inbox, caplog, ending):
    offered = []

    def script():
        yield settled(x)
        with x.lock:
            offered.append(x.publish("topic before"))
            x.stream.put(ending)
            offered.extend(x.publish("topic missed") for _ in range(120))
        yield lambda: inbox.has(offered) and len(x.asked(STREAM)) > 1
        yield settled(x)
        offered.append(x.publish("topic after"))
        yield lambda: inbox.has(offered)

    watch_x(script(), stream=True)
    assert inbox.ids() == offered
    assert "waiting 0.25 s, until" in caplog.text


def test_a_post_after_a_reconnect_does_not_move_the_cursor_past_the_gap(x, watch_x, inbox, travel):
    offered = []

    def script():
        yield settled(x)
        x.faults[SEARCH] = [faults.CUT] * 10_000
        with x.lock:
            old_stream = x.stream
            old_stream.put(faults.CUT)
            offered.append(x.publish("topic missed"))
        travel(days=0.01)
        yield lambda: x.stream not in (None, old_stream)
        offered.append(x.publish("topic streamed"))
        yield lambda: inbox.has(offered[1:])

    watch_x(script(), stream=True)
    x.faults[SEARCH] = []
    watch_x()
    assert inbox.has(offered)


def test_a_post_missed_while_a_new_rule_takes_effect_is_found(x, watch_x, inbox, travel, monkeypatch):
    monkeypatch.setattr("connectors.x.stream.SETTLE_SECONDS", float("inf"))
    offered = []

    def script():
        yield lambda: x.stream
        yield settled(x, or_after=len(x.requests) + 2)
        x.faults[SEARCH] = [faults.CUT] * 10_000
        rules, x.rules = x.rules, []
        offered.append(x.publish("topic missed"))
        x.rules = rules
        travel(days=0.01)
        offered.append(x.publish("topic streamed"))
        yield lambda: inbox.has(offered[1:])

    watch_x(script(), stream=True)
    x.faults[SEARCH] = []
    watch_x()
    assert inbox.has(offered)


def test_a_post_that_a_newer_one_overtook_on_the_stream_is_found(x, watch_x, inbox):
    newer = []

    def script():
        yield settled(x)
        x.faults[SEARCH] = [faults.CUT] * 10_000
        newer.append(x.publish("topic"))
        yield lambda: inbox.has(newer)

    watch_x(script(), stream=True)
    x.faults[SEARCH] = []
    older = x.publish("topic", age=time.time() - time_of(int(newer[0])) + 30)
    watch_x()
    assert inbox.has([older])


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        (faults.TOO_MANY_CONNECTIONS, "open elsewhere or still closing; waiting 60 s"),
        (faults.RATE_LIMIT, "waiting 60 s"),
        (faults.HTML_503, "waiting 10 s"),
        (faults.NO_RULES, "waiting 10 s"),
        (faults.CUT, "waiting 0.5 s"),
    ],
)
def test_a_refused_connection_backs_off_as_x_asks(x, watch_x, caplog, fault, wait):
    x.faults[STREAM] = [fault, fault]
    watch_x(iter([lambda: x.stream]), stream=True)
    assert wait in caplog.text


def test_search_goes_on_while_the_stream_is_refused(x, watch_x, inbox):
    x.faults[STREAM] = [faults.TOO_MANY_CONNECTIONS] * 1000

    def script():
        yield lambda: len(x.asked(STREAM)) > 1
        offered = [x.publish("topic")]
        yield lambda: inbox.has(offered)

    assert watch_x(script(), stream=True).posts == 1


def test_posts_still_arrive_if_someone_deletes_the_rules(x, watch_x, inbox):
    def script():
        yield settled(x)
        x.rules.clear()
        offered = [x.publish("topic")]
        yield lambda: inbox.has(offered)

    assert watch_x(script(), stream=True).posts == 1


def test_a_fatal_refusal_of_the_stream_stops_the_watcher_and_removes_its_rules(x, watch_x):
    x.faults[STREAM] = [faults.USAGE_CAP]
    with pytest.raises(ConnectorError, match="usage cap"):
        watch_x(iter([lambda: False]), stream=True)
    assert x.rules == []


def test_a_refused_rule_names_the_cause(x, watch_x):
    refusal = {"errors": [{"title": "UnprocessableEntity", "details": ["Ambiguous use of and as a keyword."]}]}
    x.faults[RULES] = [None, faults.Reply(200, refusal)]
    with pytest.raises(ConnectorError, match=r"Ambiguous use.*correct the query"):
        watch_x(iter([lambda: False]), stream=True)


def test_others_rules_are_left_alone_and_their_posts_are_paid_for_but_not_queued(x, watch_x, inbox, caplog, tmp_path):
    others = [x.add_rule("kittens", "upstander-of-another-home"), x.add_rule("shared")]
    offered = []

    def script():
        yield settled(x)
        x.publish("kittens")
        offered.extend([x.publish("shared"), x.publish("topic")])
        yield lambda: inbox.has(offered)

    watch_x(script(), queries=["topic", "shared"], stream=True)
    assert (inbox.ids(), x.rules) == (offered, others)
    assert Budget(tmp_path, 1000).spent == x.bill == 9
    assert caplog.text.count("other stream rules (1)") == 1


def test_rules_left_by_an_earlier_run_are_replaced(x, watch_x):
    def ends_without_cleaning_up():
        yield lambda: x.stream
        x.faults[RULES] = [faults.HTML_503]

    def second_run():
        yield lambda: x.stream
        assert [rule["value"] for rule in x.rules] == ["new"]

    watch_x(ends_without_cleaning_up(), queries=["old"], stream=True)
    assert [rule["value"] for rule in x.rules] == ["old"]
    wait_until(lambda: not x.stream)
    watch_x(second_run(), queries=["new"], stream=True)


def test_the_budget_ends_the_stream_even_while_delivery_is_stuck(x, watch_x, inbox, travel, tmp_path):
    offered = []

    def script():
        yield settled(x)
        budget = Budget(tmp_path, 200)
        while x.stream:  # the watcher's main loop stands still meanwhile
            spent = budget.spent
            offered.append(x.publish("topic"))
            wait_until(lambda spent=spent: not x.stream or budget.spent > spent, pause=0.001)
        assert 150 < x.bill <= 200
        offered.extend(x.publish("topic") for _ in range(10))
        travel(days=1)
        yield lambda: inbox.has(offered) and x.stream

    watch_x(script(), stream=True, budget=200)
    assert inbox.ids() == offered


def test_a_dead_sink_never_moves_the_streams_cursor(x, watch_x, inbox, travel):
    offered = []

    def script():
        yield settled(x)
        inbox.dead = True
        offered.append(x.publish("topic"))
        travel(days=0.1)
        offered.append(x.publish("topic"))
        yield lambda: False

    with pytest.raises(ConnectorError, match="sink is dead"):
        watch_x(script(), stream=True)
    inbox.dead = False
    watch_x()
    assert inbox.ids() == offered
