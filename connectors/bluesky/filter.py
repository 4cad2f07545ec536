"""Chooses posts from the whole network. Jetstream cannot filter by text, language or target, so it is done here."""

import re
import unicodedata
from collections.abc import Sequence

from connectors.bluesky.parse import primary_language
from connectors.post import Post

# Thai to Khmer, kana, Han and Hangul: no space marks where a word ends, so each character is a token.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+|\S")


class Filter:
    """Wants a post that has a keyword, a target or an author from the lists, and is in one of the languages."""

    def __init__(
        self, keywords: Sequence[str], mentions: Sequence[str], authors: Sequence[str], languages: Sequence[str]
    ) -> None:
        phrases = {_spaced(_tokens(keyword)) for keyword in keywords}
        self._mentions, self._authors = set(mentions), set(authors)
        self._languages = set(map(primary_language, languages))
        self._any_post = not (keywords or mentions or authors)
        self.identity = [sorted(part) for part in (phrases, self._mentions, self._authors, self._languages)]
        # By first token, so that a post costs the same however long the list is.
        self._phrases: dict[str, list[str]] = {}
        for phrase in phrases:
            self._phrases.setdefault(phrase.split()[0], []).append(phrase)

    def wants(self, post: Post, languages: Sequence[str]) -> bool:
        if self._languages and self._languages.isdisjoint(map(primary_language, languages)):
            return False
        if self._any_post or post.author in self._authors or not self._mentions.isdisjoint(post.targets):
            return True
        return bool(self._phrases) and self._has_keyword(post.text)

    def _has_keyword(self, text: str) -> bool:
        tokens = _tokens(text)
        spaced = _spaced(tokens)
        return any(phrase in spaced for first in self._phrases.keys() & tokens for phrase in self._phrases[first])


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def _spaced(tokens: Sequence[str]) -> str:
    return f" {' '.join(tokens)} "
