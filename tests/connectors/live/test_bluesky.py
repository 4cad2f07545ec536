import json

import pytest

from connectors.bluesky.accounts import did_of
from connectors.bluesky.filter import Filter
from connectors.bluesky.watch import Jetstream
from connectors.errors import ConnectorError
from connectors.post import Post
from tests.connectors.live.jetstream_server import address, did


@pytest.fixture
def follow(jetstream, scripted, tmp_path):
    def run(script, keywords=(), mentions=(), authors=(), languages=(), url=jetstream.url, hours=0.1):
        watcher = Jetstream(url, Filter(keywords, mentions, authors, languages), tmp_path, "default")
        return scripted(script).run(lambda delivery: watcher.watch(delivery, hours * 3600))

    return run


@pytest.fixture
def to_the_end(jetstream, inbox):
    """A script that waits for a last deletion, which passes every filter."""

    def script():
        last = jetstream.publish("")
        jetstream.commit(last, "delete")
        yield lambda: inbox.has([last])

    return script


@pytest.mark.parametrize("fault", ["cut", "close", "stall", 429, 503, "restart"])
def test_every_post_arrives_once_through_a_fault(jetstream, follow, inbox, caplog, fault):
    offered = [jetstream.publish("before") for _ in range(50)]

    def script():
        yield lambda: inbox.has(offered)
        if fault == "restart":
            jetstream.__exit__()
            yield lambda: "out of reach" in caplog.text
            jetstream.__enter__()
        else:
            jetstream.refusals += [fault] if isinstance(fault, int) else []
            jetstream.faults.append(fault)
        offered.extend(jetstream.publish("after") for _ in range(50))
        yield lambda: inbox.has(offered)

    follow(script())
    assert inbox.ids() == sorted(offered)
    assert " s, until " in caplog.text


def test_a_restart_goes_on_from_the_cursor(jetstream, follow, inbox):
    first = [jetstream.publish("one", age=200), jetstream.publish("two", age=100)]
    follow(iter([lambda: inbox.has(first)]))
    missed = jetstream.publish("three", age=50)
    follow(iter([lambda: inbox.has([missed])]), hours=0)
    assert inbox.ids().count(first[0]) == 1


def test_a_dead_sink_never_moves_the_cursor(jetstream, follow, inbox, to_the_end):
    offered = [jetstream.publish("one", age=200), jetstream.publish("two", age=100)]
    inbox.dead = True
    with pytest.raises(ConnectorError, match="sink is dead"):
        follow(iter([lambda: False]))
    inbox.dead = False
    follow(to_the_end(), hours=0)
    assert inbox.ids() == offered


def test_a_cursor_older_than_the_look_back_is_reported(follow, to_the_end, travel, caplog):
    follow(to_the_end())
    travel(days=1)
    follow(to_the_end())
    assert "36 hours" not in caplog.text
    travel(days=2)
    follow(to_the_end())
    assert caplog.text.count("Jetstream keeps 36 hours") == 1


def test_a_post_passes_by_keyword_target_or_author_in_any_language_it_declares(jetstream, follow, inbox, to_the_end):
    parent = {"uri": address(7, "3kparent")}
    wanted = [
        jetstream.publish("kamu BODOH!", langs=["en", "id-ID"]),
        jetstream.publish("a reply", langs=["id"], reply={"parent": parent, "root": parent}),
        jetstream.publish("a mention", langs=["id"], facets=[{"features": [{"did": did(7)}]}]),
        jetstream.publish("by the author", author=8, langs=["id"]),
    ]
    jetstream.publish("bodoh", langs=["en"])
    jetstream.publish("bodoh", langs=None)
    jetstream.publish("kebodohan", langs=["id"])
    follow(to_the_end(), keywords=["bodoh"], mentions=[did(7)], authors=[did(8)], languages=["id"])
    assert inbox.ids() == sorted(wanted)


@pytest.mark.parametrize(
    ("keyword", "text", "found"),
    [
        ("go away", "Just GO\n away.", True),
        ("go away", "go awayfrom", False),
        ("ass", "a classic", False),
        ("loser", "#Loser", True),
        ("loser", "ｌｏｓｅｒ", True),
        ("#loser", "a loser", False),
        ("a.*b", "a cab", False),
        ("バカ", "お前はバカだ", True),
        ("🤡", "you🤡🤡", True),
    ],
)
def test_a_keyword_is_whole_words_and_never_a_pattern(keyword, text, found):
    assert Filter([keyword], [], [], []).wants(Post(text), []) == found


def test_edits_and_deletions_get_through_with_no_keyword_left_to_match(jetstream, follow, inbox, to_the_end):
    matched, stranger = jetstream.publish("you loser", age=100), jetstream.publish("unrelated", age=50)
    follow(to_the_end(), keywords=["loser"])
    inbox.events.clear()
    for id in (matched, stranger):
        jetstream.commit(id, "update", {"text": "reworded"})
    jetstream.commit(matched, "delete")
    follow(to_the_end(), keywords=["loser"])
    assert [event.kind for event in inbox.events if event.key == f"bluesky:{matched}"] == ["edit", "delete"]
    assert not inbox.has([stranger])


def test_broken_events_are_counted_and_the_rest_go_through(jetstream, follow, inbox, to_the_end):
    jetstream.send_raw("not json")
    jetstream.send_raw('{"did": "d", "time_us": 1, "commit": {"record": {"a": ' + "[" * 50_000)
    jetstream.publish(17)
    jetstream.publish("x" * 2_000_000)
    jetstream.publish("\ud800")
    jetstream.send_raw(json.dumps({"did": did(1), "time_us": jetstream.events[-1][0], "kind": "identity"}))
    good = jetstream.publish("fine")
    tally = follow(to_the_end())
    assert inbox.ids() == [good]
    assert tally.unreadable >= 5


def test_a_wrong_address_is_fatal(jetstream, follow):
    with pytest.raises(ConnectorError, match="HTTP 404; give --jetstream"):
        follow(None, url=jetstream.url + "-v2")
    with pytest.raises(ConnectorError, match="must be a wss"):
        follow(None, url=jetstream.api)


def test_an_account_is_a_did_or_a_handle_that_exists(jetstream):
    assert did_of("@User07.test", jetstream.api) == did_of(did(7), jetstream.api) == did(7)
    with pytest.raises(ConnectorError, match=r"knows no account user08\.test"):
        did_of("user08.test", jetstream.api)
    with pytest.raises(ConnectorError, match="not a Bluesky account"):
        did_of("user07&handle=x", jetstream.api)
