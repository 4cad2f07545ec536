"""Writes X queries. Each serves as a search and as a stream rule."""

import re
from collections.abc import Iterator, Sequence

from connectors.errors import ConnectorError
from connectors.x.conventions import HANDLE, WITHDRAWN_LANGUAGE_CODES

LONGEST_QUERY = 512

_X_LANGUAGE_CODES = {standard: withdrawn for withdrawn, standard in WITHDRAWN_LANGUAGE_CODES.items()}


def build_queries(
    written: Sequence[str], mentions: Sequence[str], keywords: Sequence[str], languages: Sequence[str]
) -> list[str]:
    """Queries for the posts that match a written query, a mention or a keyword, in one of the languages."""
    in_language = " OR ".join(f"lang:{_X_LANGUAGE_CODES.get(code, code)}" for code in languages)
    if len(languages) > 1:
        in_language = f"({in_language})"

    def restricted(query: str) -> str:
        return f"({query}) {in_language}" if languages else query

    phrases = list(dict.fromkeys(map(_phrase, keywords)))
    packed = _pack(phrases, room=LONGEST_QUERY - len(restricted("")))
    return list(dict.fromkeys(map(restricted, [*written, *map(_aimed_at, mentions), *packed])))


def _aimed_at(account: str) -> str:
    handle = account.removeprefix("@").lower()
    if not re.fullmatch(HANDLE, handle):
        raise ConnectorError(f"{account!r} is not an X handle: use up to 15 letters, digits or '_'.")
    return f"(@{handle} OR to:{handle}) -from:{handle}"


def _phrase(keyword: str) -> str:
    """Inside quotes nothing is an operator. X splits words at quotes and backslashes, so a space matches the same."""
    words = re.sub(r'["“”„‟＂\\]', " ", keyword).split()
    if not words:
        raise ConnectorError(f"The keyword {keyword!r} has nothing that X can search for; remove it.")
    return f'"{" ".join(words)}"'


def _pack(phrases: Sequence[str], room: int) -> Iterator[str]:
    query = ""
    for phrase in phrases:
        if _length(phrase) > room:
            raise ConnectorError(f"The keyword {phrase[:40]}… does not fit in a query of {LONGEST_QUERY}; shorten it.")
        if query and _length(f"{query} OR {phrase}") > room:
            yield query
            query = ""
        query = f"{query} OR {phrase}" if query else phrase
    if query:
        yield query


def _length(query: str) -> int:
    """In UTF-16 units, the stricter way to count an emoji."""
    return len(query.encode("utf-16-le")) // 2
