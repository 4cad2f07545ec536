import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors import record
from connectors.batch import Batch
from connectors.post import MAX_TEXT_CHARS, Post

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
names = st.text(min_size=1, max_size=12)
posts = st.builds(
    Post,
    text=st.text(max_size=60),
    id=names,
    label=st.none() | st.booleans(),
    source=st.sampled_from(["x", "bluesky"]),
    author=st.none() | names,
    targets=st.lists(names, max_size=3).map(tuple),
    time=st.none() | st.floats(0, 4e9),
    repost_of=st.none() | names,
    kind=st.sampled_from(["post", "edit", "delete"]),
)


def unpack(value, **headers):
    return record.unpack(value, headers, "posts.0.7", "default")


@seeded
@given(st.lists(posts, min_size=1, max_size=8))
def test_a_packed_batch_arrives_as_it_was_sent(sent):
    [(part, value)] = record.pack(sent)
    batch = Batch("b-1", "trial", part, "run-1")
    arrived = unpack(value, **dict(record.headers_of(batch)))
    assert (arrived.id, arrived.queue, arrived.run, arrived.posts) == ("b-1", "trial", "run-1", sent)
    assert not arrived.dead_letters


@seeded
@given(st.binary(max_size=80), st.dictionaries(st.sampled_from(["version", "batch", "queue", "run"]), st.binary()))
def test_any_record_gives_posts_or_a_dead_letter(value, headers):
    batch = unpack(value, **headers)
    assert batch.posts or batch.dead_letters[0].reason


@seeded
@given(
    st.dictionaries(
        st.sampled_from(Post.__struct_fields__),
        st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8), st.lists),
    )
)
def test_any_object_gives_one_post_or_one_dead_letter(fields):
    batch = unpack(json.dumps(fields).encode())
    assert len(batch.posts) + len(batch.dead_letters) == 1


def test_records_stay_small_and_keep_every_post_in_order():
    sent = [Post("x" * (90_000 if number % 100 == 0 else 50), str(number)) for number in range(1, 1300)]
    values = [value for _, value in record.pack(sent)]
    assert max(map(len, values)) <= record.PACKED_BYTES
    assert [post for value in values for post in unpack(value).posts] == sent


def test_another_program_needs_only_the_text():
    batch = unpack(b'{"text": "one"}\n{"text": "one"}')
    assert (batch.id, batch.queue) == ("posts.0.7", "default")
    assert len({post.key for post in batch.posts}) == 2


def test_an_indented_event_with_a_numeric_id_and_a_date_is_read():
    event = {"text": "hi", "id": 2**63 + 1, "time": "2026-01-01T00:00:00Z", "targets": None, "label": 1}
    assert unpack(json.dumps(event, indent=2).encode()).posts == [Post("hi", str(2**63 + 1), True, time=1767225600)]


def test_a_broken_line_does_not_take_its_neighbours_with_it():
    batch = unpack(b'{"text": "one"}\n{"text": \n{"text": "three"}')
    assert [post.text for post in batch.posts] == ["one", "three"]
    [letter] = batch.dead_letters
    assert letter.reason.startswith("line 2") and letter.payload == '{"text": '


@pytest.mark.parametrize(
    ("value", "headers", "cause"),
    [
        (None, {}, "empty"),
        (b'{"body": "hi"}', {}, "no `text`"),
        (b'{"text": 5}', {}, "$.text"),
        (b'["hi"]', {}, "object"),
        (b'{"text": "\xff"}', {}, "UTF-8"),
        (b'{"kind": "delete"}', {}, "deletion needs"),
        (b'{"text": "hi", "x": ' + b"[" * 200_000, {}, "nested"),
        (b'{"id": "1", "text": "' + b"a" * (MAX_TEXT_CHARS + 1) + b'"}', {}, "longer than"),
        (b"a" * (record.MAX_RECORD_BYTES + 1), {}, "larger than"),
        (b'{"text": "hi"}', {"version": b"2"}, "version 2"),
        (b'{"text": "hi"}', {"queue": b"a:*"}, "queue name"),
    ],
    ids=range(11),
)
def test_a_dead_letter_names_the_cause(value, headers, cause):
    batch = unpack(value, **headers)
    assert not batch.posts
    assert cause in batch.dead_letters[0].reason
