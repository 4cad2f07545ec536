"""The word list's spellings as a tree, packed small enough to stay in the processor's cache."""

import re
from collections.abc import Sequence
from math import log

import numpy as np

from models.compiled import Array, kernel, step
from models.text.tokens import code_points

ALPHABET = "abcdefghijklmnopqrstuvwxyz'"
# A node's columns. Its children lie side by side, in the order of their letters' bits.
LETTERS, FIRST_CHILD, SPELLS, COST = range(4)
COST_UNIT = 1_000_000  # a word costs the logarithm of its rank, as in Zipf's law, in whole units

_SPELLABLE = re.compile("[a-z][a-z']*")
_A = ord("a")


def build_trie(words: Sequence[str], first: int) -> Array:
    """A trie of the words from place `first` on. SPELLS is a word's place in the list, or -1."""
    # "{" follows "z", so that the apostrophe sorts and counts as the last letter.
    spellings = [word.replace("'", "{") if _SPELLABLE.fullmatch(word) else "" for word in words]
    places = sorted(filter(spellings.__getitem__, range(first, len(words))), key=spellings.__getitem__)
    chars, ends = code_points([spellings[place] for place in places])
    trie, spans = np.empty((len(chars) + 1, 4), np.int32), np.empty((len(chars) + 1, 3), np.int32)
    return trie[: _grow(chars, np.append(0, ends), np.array(places, np.int64), spans, trie)]


@step
def child(trie: Array, node: int, letter: int) -> int:
    """`letter` is one bit of the node's LETTERS."""
    place, earlier = np.int64(trie[node, FIRST_CHILD]), trie[node, LETTERS] & letter - 1
    while earlier:
        place, earlier = place + 1, earlier & earlier - 1
    return int(place)


@kernel
def _grow(chars: Array, starts: Array, places: Array, spans: Array, trie: Array) -> int:
    """Breadth first. A node's span is the range of sorted words below it, and its depth."""
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, len(places), 0
    node, nodes = 0, 1
    while node < nodes:
        trie[node, LETTERS], trie[node, FIRST_CHILD], trie[node, SPELLS] = 0, nodes, -1
        depth = spans[node, 2]
        for word in range(spans[node, 0], spans[node, 1]):
            if starts[word] + depth == starts[word + 1]:
                trie[node, SPELLS], trie[node, COST] = places[word], log(places[word] + 1) * COST_UNIT
                continue
            letter = 1 << chars[starts[word] + depth] - _A
            if not trie[node, LETTERS] & letter:
                trie[node, LETTERS] |= letter
                spans[nodes, 0], spans[nodes, 2] = word, depth + 1
                nodes += 1
            spans[nodes - 1, 1] = word + 1
        node += 1
    return nodes
