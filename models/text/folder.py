"""Folds texts with a word list, and learns that list from a corpus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import Self

import numpy as np

from models.compiled import Array, kernel
from models.text.masks import Unmasker
from models.text.neighbours import Neighbours
from models.text.repair import RESERVED, repair
from models.text.spacers import drop_spacers
from models.text.spelling import LONGEST_WORD
from models.text.tokens import BEGIN, END, UNKNOWN_MARK, WORD, Tokens, code_points, index_words, tokenise
from models.text.trie import build_trie

BLOCK_CHARS = 250_000  # texts are folded this much at a time, so that the work stays in the processor's cache
_BLANK, _NEWLINE = b" \n"
_COMMON = 0.003  # of all tokens: about thirty words
_WORDS, _FEWEST_POSTS = 30_000, 5
_ATTACK_BIAS, _MOST_LIFT = 1.5, 20.0
_OFTEN_MASKED = ("fuck", "shit", "bitch", "ass", "cunt", "dick")  # known by a first letter and a row of stars
_LISTABLE = re.compile(rf"[a-z][a-z']{{0,{LONGEST_WORD - 1}}}|\W")
_STRETCHED = re.compile(r".(.)\1\1|(.)\2\2.")


def blocks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Runs of texts of about BLOCK_CHARS characters. An empty batch is one empty run."""
    if sum(map(len, texts)) <= BLOCK_CHARS:
        yield texts
        return
    ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
    cuts = np.flatnonzero(np.diff(ends // BLOCK_CHARS)) + 1
    for first, last in pairwise([0, *cuts.tolist(), len(texts)]):
        yield texts[first:last]


class Folder:
    """`words` starts with RESERVED. Of two words that a disguise could hide, the earlier is preferred."""

    def __init__(self, words: Sequence[str] = RESERVED, neighbours: Neighbours | None = None) -> None:
        self.words = words
        self.chars, self.ends = code_points(words)
        self.index = index_words(self.chars, self.ends)
        self._trie = build_trie(words, len(RESERVED))
        # The last two are for UNKNOWN_MARK and UNKNOWN_WORD, which count from the end.
        self._is_mark = np.array([*(len(word) == 1 and not word.isalnum() for word in words), True, False])
        self.neighbours = neighbours or Neighbours.learn([tokenise([""], self.index)], len(words))
        self._is_common = np.append(self.neighbours.shares() > _COMMON, [False, False]) & ~self._is_mark
        self._unmasker = Unmasker(words, self.index.hashes, self.neighbours)

    @classmethod
    def learn(cls, texts: Sequence[str], attacks: Sequence[float] | Array) -> Self:
        """List the commonest words. People mask rude words, so those of attacks (a label over 0.5) move up."""
        everywhere, in_attacks = Counter[str](), Counter[str]()
        for folded, attack in zip(cls().fold(texts), attacks, strict=True):
            everywhere.update(words := set(folded.split()))
            if attack > 0.5:
                in_attacks.update(words)
        listable = [
            word
            for word, posts in everywhere.items()
            if posts >= _FEWEST_POSTS
            and word not in RESERVED
            and _LISTABLE.fullmatch(word)
            and not _STRETCHED.search(word)
        ]
        share = (in_attacks.total() + 1) / (everywhere.total() + 2)

        def weight(word: str) -> float:
            odds = (in_attacks[word] + 20 * share) / (everywhere[word] - in_attacks[word] + 20 * (1 - share))
            lift = min(max(odds * (1 - share) / share, 1.0), _MOST_LIFT)
            return inf if word in _OFTEN_MASKED else everywhere[word] * lift**_ATTACK_BIAS

        common = sorted(listable, key=lambda word: (-everywhere[word], word))[:_WORDS]
        return cls([*RESERVED, *sorted(common, key=weight, reverse=True)]).having_read(texts)

    def having_read(self, texts: Sequence[str]) -> Self:
        """The same word list, with its words' neighbours counted in these texts."""
        distinct = list(dict.fromkeys(texts))
        return type(self)(self.words, Neighbours.learn(map(self.tokens, blocks(distinct)), len(self.words)))

    def tokens(self, texts: Sequence[str]) -> Tokens:
        tokens, repaired = repair(tokenise(texts, self.index), self._trie, self.index.hashes)
        self._unmasker.mend(tokens, repaired)
        return drop_spacers(tokens, self._is_mark, self._is_common)

    def fold(self, texts: Sequence[str]) -> list[str]:
        """Each text as its plain tokens, with a space between."""
        return [folded for block in blocks(texts) for folded in self.spell(self.tokens(block))]

    def ranges(self, text: str) -> list[tuple[int, int]]:
        """Where each token of the folded text stands in the original."""
        return [(start, end) for start, end in self.tokens([text]).ranges(slice(None)).tolist()]

    def spell(self, tokens: Tokens) -> list[str]:
        out = np.empty(len(tokens.chars) + len(tokens.table) * (LONGEST_WORD + 1), np.uint32)
        used = _spell(tokens.chars, tokens.table, tokens.posts, self.chars, self.ends, out)
        return str(out[:used].data, "utf-32-le").split("\n")[:-1]


@kernel
def _spell(chars: Array, table: Array, posts: Array, word_chars: Array, word_ends: Array, out: Array) -> int:
    used = 0
    for post in range(len(posts) - 1):
        for row in range(posts[post], posts[post + 1]):
            word, begin, end = table[row, WORD], table[row, BEGIN], table[row, END]
            if word >= 0:
                begin, end = word_ends[word - 1] if word else 0, word_ends[word]
            for at in range(begin, begin + 1 if word == UNKNOWN_MARK else end):
                out[used] = word_chars[at] if word >= 0 else chars[at]
                used += out[used] > _BLANK  # a spaced-out run that spells no known word still holds its gaps
            out[used] = _BLANK
            used += 1
        used += posts[post] == posts[post + 1]
        out[used - 1] = _NEWLINE
    return used
