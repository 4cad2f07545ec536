"""Erases an author. It reads every stored post, in bites, which spares each post an index entry for a rare request."""

import json
import re
from collections.abc import Iterator

import msgspec

from review.compaction import compact
from review.errors import ReviewError
from review.events import read_content
from review.layout import account, fingerprint
from review.records import Erasure, Letter
from review.scripts import Scripts


def erase_author(scripts: Scripts, author: str, moderator: str) -> Erasure:
    if not (name := account(author)):
        raise ReviewError("The author's name is empty; give their handle or id.")
    scripts.check_layout()
    posts, quotes = set(_tracked_posts(scripts, name)), {}
    for id, stored in scripts.redis.hscan_iter(scripts.keys.contents, count=1000):
        content = read_content(stored)
        if account(content.author or "") == name:
            posts.add(id.decode())
        elif content.context and name in map(account, content.targets):
            content.context = None
            quotes[id] = {"id": id.decode(), "old": stored.decode(), "new": msgspec.json.encode(content).decode()}
    ids, rewrites, letters = sorted(posts), list(quotes.values()), _letters_naming(scripts, name)
    for start in range(0, max(len(ids), len(rewrites)), 200):
        scripts.run("erase", ids=ids[start : start + 200], quotes=rewrites[start : start + 200], moderator=moderator)
    erasure = Erasure(len(ids), len(rewrites), len(letters))
    note = f"posts: {erasure.posts}, quotes: {erasure.quotes}, dead letters: {erasure.dead_letters}"
    scripts.run("erase", letters=letters, moderator=moderator, note=note)
    compact(scripts.redis)
    return erasure


def _tracked_posts(scripts: Scripts, name: str) -> Iterator[str]:
    """These include deleted posts, which have no content but still count against their author."""
    for id, _ in scripts.redis.zscan_iter(scripts.keys.by_author + fingerprint(name)):
        yield id.decode()


def _letters_naming(scripts: Scripts, name: str) -> list[int]:
    """A payload cannot be parsed, so the name may be anywhere in it, plain or escaped as JSON."""
    forms = {name, json.dumps(name)[1:-1]}
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, forms))})(?!\w)", re.IGNORECASE)
    letters = (msgspec.msgpack.decode(stored, type=Letter) for stored in scripts.redis.hvals(scripts.keys.letters))
    return [letter.id for letter in letters if pattern.search(letter.payload or "")]
