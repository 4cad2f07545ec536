"""Tables whose columns need more than their names to be read: our decisions, Formspring's and twarc-csv's."""

import html
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec

from connectors.files import cells
from connectors.files.columns import find_columns, is_needed, plain
from connectors.files.reading import BrokenRow, Reading, Rows
from connectors.files.table import Columns, Table
from connectors.post import Post
from connectors.x.parse import posts_in

_GUARDED = re.compile(r"'+[=+\-@\t\r]")
_VOTES = ("ans1", "ans2", "ans3")
_TWARC_VALUES = ("author_id", "conversation_id", "in_reply_to_user_id")
_TWARC_LISTS = ("referenced_tweets", "entities.mentions", "edit_history_tweet_ids")
_TWARC_REFERENCES = {kind: f"referenced_tweets.{kind}.id" for kind in ("replied_to", "retweeted", "quoted")}
_TWARC_HANDLES = ("author.username", "in_reply_to_username", "in_reply_to_user.username", "retweeted_username")


def table_for(header: Sequence[str], reading: Reading) -> Table:
    names = set(map(plain, header))
    try:
        if names >= {"userid", "post", "asker", *_VOTES}:
            return _Formspring(header, reading)
        if names >= {"id", "text", "authorid", "authorusername", "publicmetricslikecount"}:
            return _Twarc(header, reading)
        if names >= {"text", "decision", "moderator", "decidedat"}:
            return _Decisions(find_columns(header, reading), reading)
        return Table(find_columns(header, reading), reading)
    except BrokenRow as reason:
        raise reading.error(str(reason)) from None


def _positions(header: Sequence[str], wanted: Sequence[str]) -> dict[str, int]:
    names = list(map(plain, header))
    return {name: names.index(plain(name)) for name in wanted if plain(name) in names}


class _Decisions(Table):
    """`queue export` puts an apostrophe before whatever a spreadsheet would run as a formula."""

    def rows(self, columns: Columns, lines: Sequence[int], numbers: Sequence[int], sound: bool = False) -> Rows:
        for key, column in columns.items():
            columns[key] = [cell[1:] if isinstance(cell, str) and _GUARDED.match(cell) else cell for cell in column]
        return super().rows(columns, lines, numbers, sound)


class _Formspring(Table):
    """A question to `userid` and the answer, in HTML. Two votes of three make it bullying."""

    def __init__(self, header: Sequence[str], reading: Reading) -> None:
        super().__init__(find_columns(header, reading), reading)
        if is_needed("label", reading) and "label" not in reading.options.columns:
            self.positions |= _positions(header, _VOTES)
        if is_needed("author", reading):
            asker, asked = _positions(header, ("asker", "userid")).values()
            self.positions |= {"author": asker, "targets": asked}

    def rows(self, columns: Columns, lines: Sequence[int], numbers: Sequence[int], sound: bool = False) -> Rows:
        columns["text"] = [html.unescape(cells.written(text).replace("<br>", "\n")) for text in columns["text"]]
        if _VOTES[0] in columns:
            votes = zip(*(map(plain, map(str, columns[name])) for name in _VOTES), strict=True)
            columns["label"] = ["yes" if three.count("yes") >= 2 else "no" for three in votes]
        return super().rows(columns, lines, numbers, sound)


class _Twarc(Table):
    """An API v2 post with its nesting spelled out in the column names."""

    def __init__(self, header: Sequence[str], reading: Reading) -> None:
        super().__init__(find_columns(header, reading), reading)
        names = (*_TWARC_VALUES, *_TWARC_LISTS, *_TWARC_REFERENCES.values(), *_TWARC_HANDLES)
        self.positions = {key: at for key, at in self.positions.items() if key not in ("author", "targets")}
        self.positions |= _positions(header, names)
        self._text_is_json = "referenced_tweets" in self.positions  # the layout of 2021

    def _posts(self, columns: Columns, lines: Sequence[int], numbers: Sequence[int]) -> list[Post]:
        posts = super()._posts({**columns, "source": ["x"] * len(lines)}, lines, numbers)
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
        return list(map(self._whole, posts, rows, lines, strict=False))

    def _whole(self, post: Post, row: dict[str, Any], line: int) -> Post:
        value = {name: cells.reference(cell) for name, cell in row.items()}.get
        references = [{"type": kind, "id": value(name)} for kind, name in _TWARC_REFERENCES.items() if value(name)]
        mentions = _listed(row.get("entities.mentions"))
        tweet = {
            **{name: value(name) for name in _TWARC_VALUES},
            "id": post.id,
            "text": self._unescaped(post.text),
            "username": value("author.username"),
            "in_reply_to_user": {
                "id": value("in_reply_to_user_id"),
                "username": value("in_reply_to_username") or value("in_reply_to_user.username"),
            },
            "referenced_tweets": references or _listed(row.get("referenced_tweets")),
            "edit_history_tweet_ids": _listed(row.get("edit_history_tweet_ids")),
            "entities": {"mentions": mentions} if mentions and isinstance(mentions[0], dict) else None,
        }
        for found in posts_in(tweet, lambda reason: self._reading.warn(line, f"is kept in part, as it is {reason}")):
            author = found.author
            if found.repost_of and not author:  # twarc-csv has put the original's text in the repost's place
                author = cells.account(value("retweeted_username"))
            link = found.link if post.source else None
            return msgspec.structs.replace(
                found,
                label=post.label,
                source=post.source,
                time=post.time,
                language=post.language,
                author=author,
                link=link,
            )
        return post

    def _unescaped(self, text: str) -> str:
        if self._text_is_json:
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(text, type=str)
        return text.replace(r"\n", "\n")


def _listed(cell: object) -> list[Any] | None:
    try:
        return msgspec.json.decode(cells.written(cell), type=list[Any])
    except msgspec.DecodeError, RecursionError:
        return None
