"""How a post from X is written as a Post, whichever API or export it came from.

An account is its handle in lower case, without the "@", and its number only where the handle is not known.
"""

import re
from collections.abc import Iterable

from connectors.post import Post

SOURCE = "x"
HANDLE = r"[A-Za-z0-9_]{1,15}"

_MENTION = re.compile(rf"(?<![A-Za-z0-9_@/])@({HANDLE})(?![A-Za-z0-9_@])")
_REPOST_PREFIX = re.compile(rf"RT @({HANDLE}): ")
_NO_LANGUAGE = {"und", "zxx", "art", "qam", "qct", "qht", "qme", "qst"}  # only links, tags, emoji or the like
WITHDRAWN_LANGUAGE_CODES = {"in": "id", "iw": "he"}  # X still uses them for Indonesian and Hebrew


def unescape(text: str) -> str:
    """X escapes these three characters and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def language(code: str | None) -> str | None:
    if not code or code in _NO_LANGUAGE:
        return None
    return WITHDRAWN_LANGUAGE_CODES.get(code, code)


def link(id: str) -> str:
    return f"https://x.com/i/status/{id}"


def mentions_in(text: str) -> list[str]:
    """For a record that lists no mentions."""
    return _MENTION.findall(text)


def split_repost(text: str) -> tuple[str | None, str]:
    """The original's author and text, from "RT @author: text"."""
    prefix = _REPOST_PREFIX.match(text)
    return (prefix[1].lower(), text[prefix.end() :]) if prefix else (None, text)


def targets(author: str | None, accounts: Iterable[str | None]) -> tuple[str, ...]:
    """Each account once, in order. Whoever answers their own post has not targeted themselves."""
    names = dict.fromkeys(account.lower() for account in accounts if account)
    return tuple(name for name in names if name != author)


def deletion(id: str) -> Post:
    """`id` is the first version's, as in the queue item's key."""
    return Post(id=id, source=SOURCE, kind="delete")
