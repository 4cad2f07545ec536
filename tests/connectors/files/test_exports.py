import csv
import io
import json

import pytest

from connectors.errors import ConnectorError
from connectors.post import Post
from tests.connectors.files.reading import json_lines

ID = 1855222380982907193
TIME = 1710928800
V1_TIME = "Wed Mar 20 10:00:00 +0000 2024"
ISO_TIME = "2024-03-20T10:00:00.000Z"
TEXT = "@User_02 you & @user_03"
ESCAPED = TEXT.replace("&", "&amp;")

V2 = {"id": str(ID), "text": ESCAPED, "author_id": "1", "created_at": ISO_TIME, "lang": "in", "conversation_id": "5"}
USERS = {"users": [{"id": "1", "username": "User_01"}]}
V1 = {
    "id": ID,
    "id_str": str(ID),
    "created_at": V1_TIME,
    "text": "@User_02 you…",
    "extended_tweet": {"full_text": ESCAPED, "entities": {"user_mentions": [{"screen_name": "user_03"}]}},
    "user": {"screen_name": "User_01"},
    "in_reply_to_screen_name": "User_02",
    "lang": "in",
}
SNSCRAPE = {
    "id": ID,
    "date": ISO_TIME,
    "user": {"username": "User_01"},
    "conversationId": 5,
    "inReplyToUser": {"username": "User_02"},
    "mentionedUsers": [{"username": "user_03"}],
    "lang": "in",
}
SHAPES = {
    "v2 page": {"data": [V2], "includes": {**USERS, "tweets": [{"id": "4", "text": "context"}]}, "meta": {}},
    "v2 stream event": {"data": V2, "includes": USERS},
    "flattened": {**V2, "author": USERS["users"][0]},
    "v1.1": V1,
    "v1.1 search": {"statuses": [V1], "search_metadata": {}},
    "snscrape": {**SNSCRAPE, "content": ESCAPED},
    "newer snscrape": {**SNSCRAPE, "rawContent": ESCAPED},
}
LAYOUTS = {
    "lines": json_lines,
    "indented": lambda record: json.dumps(record, indent=2),
    "array": lambda record: json.dumps([record]),
}


def assert_is_the_post(post):
    assert (post.key, post.text, post.time, post.language) == (f"x:{ID}", TEXT, TIME, "id")
    assert (post.author, post.targets, post.link) == ("user_01", ("user_02", "user_03"), f"https://x.com/i/status/{ID}")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_export_of_a_post_gives_that_post(read, shape, layout):
    [post] = read(LAYOUTS[layout](SHAPES[shape])).posts
    assert_is_the_post(post)
    assert post.via == ("" if "snscrape" in shape else "x-api")


@pytest.mark.parametrize(
    "repost",
    [
        {**V1, "id_str": "77", "user": {"screen_name": "user_09"}, "extended_tweet": None, "retweeted_status": V1},
        {**SNSCRAPE, "id": 77, "user": {"username": "user_09"}, "retweetedTweet": SHAPES["snscrape"]},
    ],
)
def test_a_repost_is_tied_to_its_original_and_has_its_whole_text(read, repost):
    [post] = read(json_lines(repost)).posts
    assert_is_the_post(post)
    assert post.id == "77"


def test_a_label_added_to_an_export_is_read(read):
    assert read(json_lines({**V1, "label": "yes"}, V1))["label"] == [True, None]
    assert read(twarc_csv(label=1))["label"] == [True]


def test_deletions_come_through_and_other_events_are_passed_over(read):
    def event(operation, collection, **more):
        commit = {"operation": operation, "collection": f"app.bsky.feed.{collection}", "rkey": "1", **more}
        return {"did": "did:plc:aa", "time_us": 1, "kind": "commit", "commit": commit}

    events = [event("create", "like"), event("create", "post", record={"text": "hi"}), event("delete", "post")]
    notices = [{"limit": {"track": 3}}, {"delete": {"status": {"id_str": "7"}}}, {"meta": {"result_count": 0}}]
    result = read(json_lines(*events, *notices))
    assert (result["kind"], result["source"]) == (["post", "delete", "delete"], ["bluesky", "bluesky", "x"])
    assert result.broken == 0


def twarc_csv(**more):
    row = {**V2, "author.username": "User_01", "public_metrics.like_count": 0, **more}
    content = io.StringIO()
    csv.writer(content).writerows([row, row.values()])
    return content.getvalue()


def test_both_layouts_of_twarc_csv_are_read(read):
    [today] = read(twarc_csv(**{"entities.mentions": '["@User_02", "@user_03"]', "in_reply_to_username": ""})).posts
    [older] = read(twarc_csv(text=json.dumps(ESCAPED), referenced_tweets="")).posts
    assert_is_the_post(today)
    assert older == today
    assert read(twarc_csv(text=r"two\nlines"))["text"] == ["two\nlines"]


def test_a_repost_in_twarc_csv_belongs_to_the_originals_author(read):
    [post] = read(twarc_csv(retweeted_username="User_05", **{"referenced_tweets.retweeted.id": "4"})).posts
    assert (post.key, post.author) == ("x:4", "user_05")


def archive_file(name, key, *records):
    return f"window.YTD.{name}.part0 = " + json.dumps([{key: record} for record in records], indent=2)


def archived(id, text, **more):
    return {"id_str": id, "full_text": text, "created_at": V1_TIME, "entities": {"user_mentions": []}, **more}


def test_an_archive_takes_its_author_and_long_posts_from_the_files_beside_it(read, tmp_path):
    notes = [{"createdAt": ISO_TIME, "core": {"text": text}} for text in ("1. A & B, to the end", "2. C, to the end")]
    (tmp_path / "note-tweet.js").write_text(archive_file("note_tweet", "noteTweet", *notes))
    (tmp_path / "account.js").write_text(archive_file("account", "account", {"username": "User_01"}))
    tweets = [
        archived("1", "@user_02 2. C, to… https://t.co/abc"),
        archived("2", "1. A &amp; B…"),
        archived("3", "RT @User_03: cut sho…"),
        archived("4", "trailing off…", edit_info={"edit": {"initialTweetId": "3"}}),
    ]
    result = read(archive_file("tweets", "tweet", *tweets), "tweets.js")
    assert result["text"] == ["@user_02 2. C, to the end", "1. A & B, to the end", "cut sho…", "trailing off…"]
    assert result["author"] == ["user_01", "user_01", "user_03", "user_01"]
    assert (result["kind"][3], result["edit_of"][3], set(result["via"])) == ("edit", "3", {""})


def test_an_archive_without_its_notes_says_that_long_posts_are_cut(read, caplog):
    assert read(archive_file("tweets", "tweet", archived("1", "cut…")))["text"] == ["cut…"]
    assert "note-tweet.js" in caplog.text


def test_a_forums_posts_are_not_taken_for_posts_from_x(read):
    assert read(json_lines({"id": "1", "text": "&amp;", "author_id": 5})).posts == [Post("&amp;", "1", author="5")]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"data": [{"start": ISO_TIME, "tweet_count": 3}], "meta": {}}, "counts of posts, not posts"),
        ({"data": [{"id": "1", "username": "user_01"}], "includes": {"tweets": [V2]}}, "accounts, not posts"),
        ({"id": "1", "action": "delete", "reason": "protected"}, "a compliance result"),
        ({"title": "Unauthorized", "detail": "Unauthorized", "status": 401}, "error from X's API .'Unauthorized'"),
        ({"noteTweet": {}}, "give tweets.js"),
    ],
)
def test_an_export_of_something_else_is_refused_by_name(read, record, message, caplog):
    with pytest.raises(ConnectorError, match=message):
        read(json_lines(record, record))
    assert not caplog.text
