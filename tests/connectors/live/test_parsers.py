import json
import re
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.bluesky.parse import post_in
from connectors.errors import ConnectorError
from connectors.post import Post
from connectors.x.parse import posts_in
from connectors.x.queries import build_queries

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)

ATTACK = {
    "id": "9007199254740993",
    "text": "@User_02 cut…",
    "note_tweet": {"text": "a &lt;long&gt; &amp;lt; @User_03", "entities": {"mentions": [{"username": "User_03"}]}},
    "author_id": "1",
    "in_reply_to_user_id": "2",
    "entities": {"mentions": [{"username": "User_02", "id": "2"}]},
    "conversation_id": "5",
    "created_at": "2024-01-01T00:00:00.000Z",
    "lang": "in",
    "referenced_tweets": [{"type": "replied_to", "id": "5"}],
}
PAGE = {
    "data": [ATTACK],
    "includes": {"users": [{"id": "1", "username": "User_01"}], "tweets": [{"id": "5", "text": "the parent"}]},
}
EXPECTED = Post(
    text="a <long> &lt; @User_03",
    id="9007199254740993",
    source="x",
    author="user_01",
    targets=("user_02", "user_03"),
    conversation="5",
    context="the parent",
    time=1704067200,
    language="id",
    link="https://x.com/i/status/9007199254740993",
    via="x-api",
)
RETWEET = {
    "id": "77",
    "text": "RT @User_01: @User_02 cut…",
    "author_id": "4",
    "entities": {"mentions": [{"username": "User_01", "id": "1"}, {"username": "User_02", "id": "2"}]},
    "referenced_tweets": [{"type": "retweeted", "id": ATTACK["id"]}],
}


def read(payload):
    return posts_in(payload, pytest.fail)


def test_a_page_a_stream_event_a_flat_post_and_the_newer_names_read_alike():
    parent = {"type": "replied_to", "id": "5", "text": "the parent"}
    flat = ATTACK | {"author": {"id": "1", "username": "User_01"}, "referenced_tweets": [parent]}
    renamed = json.loads(json.dumps(PAGE).replace("tweet", "post"))
    assert read(PAGE) == read(PAGE | {"data": ATTACK}) == read(flat) == read(renamed) == [EXPECTED]


def test_a_retweet_carries_its_original():
    [post] = read({"data": [RETWEET], "includes": {"tweets": [ATTACK]}})
    assert post == msgspec.structs.replace(EXPECTED, id="77", repost_of=ATTACK["id"], time=None, context=None)


def test_a_retweet_without_its_original_still_names_its_author_and_key():
    [post] = read(RETWEET)
    assert (post.text, post.author, post.targets, post.key) == ("@User_02 cut…", "user_01", ("user_02",), EXPECTED.key)


def test_an_edit_and_a_retweet_of_it_share_the_first_versions_key():
    edited = ATTACK | {"edit_history_tweet_ids": ["3", ATTACK["id"]]}
    edit, retweet = read({"data": [edited, RETWEET]})
    assert (edit.kind, edit.key, retweet.kind, retweet.key) == ("edit", "x:3", "post", "x:3")


def test_a_reply_to_oneself_has_no_target():
    assert read({"id": "1", "text": "more", "author_id": "1", "in_reply_to_user_id": "1"})[0].targets == ()


def test_a_broken_post_is_reported_and_the_rest_of_its_page_goes_through():
    reasons = []
    posts = posts_in(PAGE | {"data": [{"id": "1", "text": 5}, ATTACK, {"id": "2"}]}, reasons.append)
    assert (posts, len(reasons)) == ([EXPECTED], 2)


def event(operation, record=None, collection="app.bsky.feed.post"):
    commit = {"operation": operation, "collection": collection, "rkey": "3k", "record": record}
    return {"did": "did:plc:user01", "time_us": 1_500_000, "commit": commit}


def test_a_bluesky_post_its_edit_and_its_deletion_share_a_key():
    reply = {"parent": {"uri": "at://did:plc:user02/c/1"}, "root": {"uri": "at://did:plc:user09/c/0"}}
    features = [{"did": "did:plc:user03"}, {"tag": "t"}, {"did": "did:plc:user02"}]
    record = {"text": "a &amp; b", "langs": ["pt-BR"], "reply": reply, "facets": [{"features": features}]}
    post, edit, deletion = (post_in(event(operation, record)) for operation in ("create", "update", "delete"))
    assert post == Post(
        text="a &amp; b",
        id="at://did:plc:user01/app.bsky.feed.post/3k",
        source="bluesky",
        author="did:plc:user01",
        targets=("did:plc:user02", "did:plc:user03"),
        conversation="at://did:plc:user09/c/0",
        time=1.5,
        language="pt",
        link="https://bsky.app/profile/did:plc:user01/post/3k",
    )
    assert (edit.kind, deletion.kind, edit.key, deletion.key) == ("edit", "delete", post.key, post.key)
    assert post_in(event("create", {}, "app.bsky.feed.like")) is None


NAMES = [*ATTACK, "mentions", "username", "type", "langs", "reply", "facets", "features", "did", "tweets", "users"]
junk = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "1", "retweeted", "@a"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3),
    max_leaves=6,
)


@seeded
@given(st.sampled_from(NAMES), junk)
def test_any_value_in_any_field_gives_a_valid_post_or_a_reason(name, value):
    reasons = []
    posts = posts_in({"data": [ATTACK | {name: value}, RETWEET]}, reasons.append)
    assert len(posts) + len(reasons) == 2
    with suppress(msgspec.ValidationError):
        posts.append(post_in(event("create", {"text": "t", name: value})))
    assert msgspec.json.decode(msgspec.json.encode(posts), type=list[Post]) == posts


@seeded
@given(st.lists(st.text('ab"\\() -:OR🤡', max_size=60).map("k{}".format), min_size=1, max_size=60))
def test_keywords_are_packed_within_the_limit_and_stay_text(keywords):
    queries = build_queries([], [], keywords, ["id"])
    for query in queries:
        assert len(query.encode("utf-16-le")) <= 2 * 512
        assert re.fullmatch(r'\("[^"\\]+"( OR "[^"\\]+")*\) lang:in', query)
    phrases = [phrase for query in queries for phrase in re.findall(r'"([^"]+)"', query)]
    assert sorted(phrases) == sorted({" ".join(re.sub(r'["\\]', " ", keyword).split()) for keyword in keywords})


def test_a_long_keyword_list_fills_its_queries():
    assert len(build_queries([], [], [f"word{number:04}" for number in range(360)], ["id"])) == 10


def test_languages_restrict_the_whole_of_each_query():
    assert build_queries(["a OR b"], ["@User_07"], [], ["en", "id"]) == [
        "(a OR b) (lang:en OR lang:in)",
        "((@user_07 OR to:user_07) -from:user_07) (lang:en OR lang:in)",
    ]


@pytest.mark.parametrize(("mentions", "keywords"), [(["a OR b"], []), ([], ['""']), ([], ["k" * 600])])
def test_a_handle_or_keyword_that_cannot_be_searched_is_refused(mentions, keywords):
    with pytest.raises(ConnectorError):
        build_queries([], mentions, keywords, [])
