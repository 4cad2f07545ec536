"""Finds where sentences start, in posts that often have no full stops."""

import numpy as np

from models.compiled import Array
from models.text.neighbours import EDGE, Neighbours, codes
from models.text.tokens import BEGIN, WORD, Tokens

_STOPS = np.array([*b".!?,"])  # a kind clause can water down an attack as well as a kind sentence can
_SURE = 2.0  # the logarithm of how much better two words must suit a break between them than each other
_SCRAP = 3  # tokens. Two scraps in a row are one sentence, as in "Go. Away. Forever."


def sentence_starts(tokens: Tokens, neighbours: Neighbours, posts: Array) -> Array:
    """The rows that start a sentence in the posts of this mask, apart from each post's first."""
    inner = np.repeat(posts, np.diff(tokens.posts))
    inner[tokens.posts[tokens.posts < len(inner)]] = False
    rows = np.flatnonzero(inner)
    pairs = tokens.table[np.stack([rows - 1, rows])]
    stopped, stops = np.isin(tokens.chars[pairs[..., BEGIN]], _STOPS)
    first, second = codes(pairs[..., WORD])
    edge, affinity = np.full_like(rows, EDGE), neighbours.affinity
    apart = affinity(first, edge) + affinity(edge, second) - affinity(first, second)
    rows = rows[(stopped | (apart > _SURE)) & ~stops]
    bounds = np.union1d(rows, tokens.posts)
    places = np.searchsorted(bounds, rows)
    return rows[np.maximum(rows - bounds[places - 1], bounds[places + 1] - rows) > _SCRAP]
