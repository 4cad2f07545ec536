"""Tells from a JSON record's keys which tool wrote it, and hands it to that tool's reader."""

from collections.abc import Callable
from typing import Any

import msgspec

from connectors.bluesky.parse import post_in
from connectors.files import snscrape, v1
from connectors.files.archive import Archive
from connectors.files.reading import BrokenRow, quoted
from connectors.post import Post
from connectors.x.parse import posts_in

_LISTS = ("statuses", "data", "results", "tweets", "posts", "comments", "messages", "items", "rows", "records")
_V2_RESPONSE_KEYS = {"meta", "includes", "matching_rules", "errors", "__twarc"}
_V2_POST_KEYS = {
    *("edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets", "referenced_posts", "__twarc"),
    *("note_tweet", "note_post", "public_metrics", "reply_settings", "in_reply_to_user_id"),
}
_NOT_POSTS = {"tweet_count": "counts of posts", "post_count": "counts of posts", "username": "accounts"}


def unwrapped(value: Any) -> list[Any]:
    """The records in a list, or in an object that is only there to hold one, as {"statuses": [...]} is."""
    if isinstance(value, dict) and "text" not in value and "id" not in value and not _is_v2_response(value):
        return next((value[key] for key in _LISTS if _is_list_of_objects(value.get(key))), [value])
    return value if isinstance(value, list) else [value]


def posts_of(record: dict[str, Any], archive: Archive, report: Callable[[str], None]) -> list[Post] | None:
    """The posts of a record in a known shape, or None for a flat one. Raises BrokenRow."""
    try:
        if _is_v2_response(record) or _is_v2_post(record):
            _refuse_other_v2_objects(record)
            return posts_in(record, lambda reason: report(f"has a post that cannot be read, {reason}"))
        if "did" in record and "time_us" in record:
            return list(filter(None, [post_in(record)]))
        if "id_str" in record and _has_object(record, "user", "entities"):
            return [v1.post_in(record)]
        if _has_object(record, "user") and ("renderedContent" in record or "conversationId" in record):
            return [snscrape.post_in(record)]
        if _has_object(record, "tweet"):
            return [archive.post_in(record["tweet"])]
        if len(record) == 1 and _has_object(record, "delete", "limit"):
            return v1.deletions_in(record)
    except msgspec.ValidationError as error:
        raise BrokenRow(f"is not in the shape of its kind of post: {error}") from None
    except RecursionError:
        raise BrokenRow("has posts nested too deeply") from None
    if "text" not in record:
        _refuse_other_records(record)
    return None


def _has_object(record: dict[str, Any], *keys: str) -> bool:
    return any(isinstance(record.get(key), dict) for key in keys)


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value[:1])


def _is_v2_post(record: dict[str, Any]) -> bool:
    if "id_str" in record or "text" not in record or not str(record.get("id")).isdecimal():
        return False
    return not _V2_POST_KEYS.isdisjoint(record) or {"author_id", "conversation_id"} <= record.keys()


def _is_v2_response(record: dict[str, Any]) -> bool:
    if "data" not in record:
        return record.keys() <= {"meta", "__twarc"} and "meta" in record  # a search that found nothing
    first = _first_of_data(record)
    if "id" in record or "text" in record or not isinstance(first, dict):
        return False
    if "text" not in first:
        return not _NOT_POSTS.keys().isdisjoint(first) and not _V2_RESPONSE_KEYS.isdisjoint(record)
    from_x = str(first.get("id")).isdecimal() and "label" not in first
    return from_x and (not _V2_RESPONSE_KEYS.isdisjoint(record) or _is_v2_post(first) or _has_object(record, "data"))


def _first_of_data(record: dict[str, Any]) -> Any:
    data = record.get("data")
    return data[0] if isinstance(data, list) and data else data


def _refuse_other_v2_objects(record: dict[str, Any]) -> None:
    first = _first_of_data(record)
    if "id" not in record and first and "text" not in first:
        kind = next(kind for key, kind in _NOT_POSTS.items() if key in first)
        raise BrokenRow(f"holds {kind}, not posts: give the result of a search, a timeline or a stream")


def _refuse_other_records(record: dict[str, Any]) -> None:
    if "noteTweet" in record:
        raise BrokenRow("is only the text of a long post: give tweets.js, which takes it from the file beside it")
    if record.keys() >= {"id", "action", "reason"}:
        raise BrokenRow("is a compliance result, not a post: give the file of posts that it is about")
    errors = record.get("errors")
    problem = errors[0] if errors and _is_list_of_objects(errors) else record
    if "title" in problem and "detail" in problem:
        raise BrokenRow(f"is an error from X's API ({quoted(problem['title'])}), not a post: fetch the posts again")
