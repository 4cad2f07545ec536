import pytest

from connectors.batch import DeadLetter
from review.desk import Desk
from tests.review.desk import ids, post, store


@pytest.fixture(autouse=True)
def posts(redis):
    case = [post(n, target="user_t", author="user_a") for n in (1, 2, 3)]
    store(redis, *case, post(4, "\x1b[2J[bold]you\u202e fool\x07", author="user_b"), post(5), score=[0.9] * 4 + [0.1])


def test_moderator_lists_pulls_and_decides(upstander):
    listed = upstander.json("queue", "list")
    pulled = upstander.json("queue", "pull", "--moderator", "mod_1", "--count", "2")
    assert [(item["id"], item["text"], item["score"]) for item in pulled] == [
        (f"x:{n}", f"attack {n}", 0.9) for n in "12"
    ]
    assert [item["id"] for item in listed] == ["x:1", "x:2", "x:3", "x:4"]
    upstander("queue", "decide", "x:1", "uphold", "--moderator", "mod_1")
    upstander("queue", "decide", "x:4", "escalate", "--moderator", "mod_2")
    [stats] = upstander.json("queue", "stats")
    expected = {"seen": 5, "flagged": 4, "pending": 1, "claimed": 1, "decided": 2, "dead_letters": 0}
    assert stats.items() >= expected.items()


def test_refused_decision_is_one_sentence(redis, upstander):
    Desk(redis).pull("mod_1")
    Desk(redis).decide("x:2", "uphold", "mod_1")
    for id, cause in (("x:1", "leased to mod_1"), ("x:2", "already upheld"), ("x:9", "no post")):
        done = upstander("queue", "decide", id, "dismiss", "--moderator", "mod_2", check=False)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1) and cause in done.stderr


def test_every_table_prints_and_a_post_stays_text(redis, upstander):
    store(redis, dead_letters=[DeadLetter("why", "\x1b[2J", "here")])
    Desk(redis).decide("x:1", "uphold", "mod_1", note="\x1b[2J")
    for command, expected in (
        (["list"], r"\x1b[2J[bold]you\u202e fool\x07"),
        (["show", "x:1"], "repeat case 1"),
        (["pull", "--moderator", "mod_1", "--count", "9"], "score 0.90"),
        (["cases"], "3 posts by one author at user_t"),
        (["audit"], "uphold"),
        (["dead-letters"], "here"),
        (["report"], "user_t"),
        (["preview", "0.95"], "at 0.95"),
        (["settings", "--threshold", "0.7"], "0.7"),
    ):
        printed = upstander("queue", *command).stdout
        assert expected in printed and not {"\x1b", "\x07", "\u202e"} & set(printed)


def test_case_is_decided_and_undone(redis, upstander):
    assert len(upstander.json("queue", "decide-case", 1, "uphold", "--moderator", "mod_1")[0]["done"]) == 3
    assert ids(Desk(redis).items()) == ["x:4"]
    upstander("queue", "undo", "--moderator", "mod_1")
    assert Desk(redis).stats().pending == 4


@pytest.mark.parametrize(("command", "left"), [(["clear"], 0), (["erase", "user_a"], 1)])
def test_nothing_is_destroyed_without_yes(redis, upstander, command, left):
    refused = upstander("queue", *command, check=False, input="yes\n")
    assert refused.returncode == 2 and "--yes" in refused.stderr and Desk(redis).stats().pending == 4
    upstander("queue", *command, "--yes")
    assert Desk(redis).stats().pending == left


def test_retention_holds_with_only_the_command_line(redis, upstander):
    Desk(redis).set_retention(1e-12, "admin")
    done = upstander("queue", "list")
    assert done.stdout == "" and "undecided: 4" in done.stderr


@pytest.mark.parametrize(("name", "flags"), [("decisions.csv", []), ("decisions.jsonl", ["--json"])])
def test_export_is_read_back_as_labelled_data(redis, upstander, tmp_path, name, flags):
    texts = ["@user_t you are a stupid ugly idiot", '=you "stupid", ugly\nidiot é', "'-you stupid ugly idiot"]
    store(redis, *(post(n, text, "user_t", via="x-api") for n, text in enumerate(texts)), queue="first")
    Desk(redis, "first").decide_many(["x:0", "x:1"], "uphold", "mod_1")
    Desk(redis, "first").decide("x:2", "dismiss", "mod_1")
    (tmp_path / name).write_text(upstander("queue", "export", "--queue", "first", *flags).stdout, newline="")

    Desk(redis, "second").set_threshold(1e-4, "admin")
    [report] = upstander.json("replay", tmp_path / name, "--queue", "second", "--mode", "fast")
    assert (report["true_positives"], report["false_positives"]) == (2, 1)
    assert {(item.text, item.via) for item in Desk(redis, "second").items()} == {(text, "x-api") for text in texts}
