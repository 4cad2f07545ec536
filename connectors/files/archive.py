"""The tweets.js of an X account archive. Its author and its long posts are in the files beside it."""

import logging
import re
from collections import defaultdict
from functools import cached_property
from operator import eq
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from connectors.files import v1
from connectors.files.reading import Reading
from connectors.files.times import from_export
from connectors.post import Post
from connectors.x import conventions

log = logging.getLogger(__name__)

# A long post is cut short with an ellipsis, before the link to any picture.
_CUT_SHORT = re.compile(rf"(?P<mentions>(?:@{conventions.HANDLE} )*+)(?P<start>.*)…(?: https://t\.co/\w+)*", re.DOTALL)


class _Core(msgspec.Struct):
    text: str


class _Note(msgspec.Struct, rename="camel"):
    created_at: str
    core: _Core


class _Account(msgspec.Struct):
    username: str


class _Edit(msgspec.Struct, rename="camel"):
    initial_tweet_id: str


class _EditInfo(msgspec.Struct):
    edit: _Edit | None = None


class Archive:
    def __init__(self, path: Path | None, reading: Reading) -> None:
        self._folder = path.parent if path else None
        self._reading = reading

    def post_in(self, tweet: dict[str, Any]) -> Post:
        post = v1.post_in(tweet, via="")
        original_author, text = conventions.split_repost(post.text)
        author = original_author or self._owner
        if not original_author:  # of a repost, an archive keeps only the start
            text = self._whole_text(post)
        targets = conventions.targets(author, [*post.targets, *conventions.mentions_in(text)])
        post = replace(post, text=text, author=author, targets=targets)
        edit = msgspec.convert(tweet.get("edit_info", {}), _EditInfo).edit
        return replace(post, kind="edit", edit_of=edit.initial_tweet_id) if edit else post

    def _whole_text(self, post: Post) -> str:
        """A note names no post, but was written in the same second and starts with the same words."""
        cut = _CUT_SHORT.fullmatch(post.text) if "…" in post.text and len(post.text) < 2000 else None
        if not cut or post.time is None:
            return post.text
        matches = [
            (sum(map(eq, note, mentions + cut["start"], strict=False)), cut["mentions"].removesuffix(mentions) + note)
            for second in range(int(post.time) - 2, int(post.time) + 3)
            for note in self._notes.get(second, ())
            for mentions in ("", cut["mentions"])
            if note.startswith(mentions + cut["start"].partition("https://")[0][:40])
        ]
        return max(matches)[1] if matches else post.text

    @cached_property
    def _owner(self) -> str | None:
        return next((account.username.lower() for account in self._beside("account.js", "account", _Account)), None)

    @cached_property
    def _notes(self) -> dict[int, list[str]]:
        notes = defaultdict(list)
        for note in self._beside("note-tweet*.js", "noteTweet", _Note):
            notes[int(from_export(note.created_at) or 0)].append(note.core.text)
        if not notes:
            log.warning("%s: long posts are cut short, as no note-tweet.js beside it holds them", self._reading.name)
        return notes

    def _beside[T](self, pattern: str, key: str, shape: type[T]) -> list[T]:
        found = []
        for path in sorted(self._folder.glob(pattern)) if self._folder else ():
            try:
                records = msgspec.json.decode(path.read_bytes().partition(b"=")[2], type=list[dict[str, Any]])
                found += [msgspec.convert(record.get(key), shape) for record in records]
            except (ValueError, RecursionError) as error:
                raise self._reading.error(
                    f"needs {path.name} beside it, which is damaged ({error}): unzip the archive again"
                ) from None
        return found
