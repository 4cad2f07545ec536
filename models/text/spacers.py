"""Drops a mark that stands in for the spaces between words, as in "you_are_ugly" or "you 👏 are 👏 ugly"."""

import numpy as np

from models.compiled import Array, kernel, step
from models.text.tokens import BEGIN, HASH, WORD, Tokens

# By character: how often a mark must come, with one word between each and the next. The last is for all past ASCII.
_FEWEST = np.full(129, 2)
_FEWEST[[*b".,!?:-*()[]'\""]] = 6  # honest text has these in short rows
_HASHTAG = ord("#")
_FEWEST_TO_FILL = 3  # of any mark, if it stands between nearly all of a post's words
_LOOK = 8  # hashtags ahead, for a sign that they make a sentence
_REACH = 6  # tokens from one to the next, at most


def drop_spacers(tokens: Tokens, is_mark: Array, is_common: Array) -> Tokens:
    """Both masks are indexed by the WORD column."""
    _drop(tokens.chars, tokens.table, tokens.posts, is_mark, is_common, np.zeros(len(tokens.table), np.bool_))
    return tokens._replace(table=tokens.table[: tokens.posts[-1]])


@step
def _next(table: Array, row: int, last: int, is_mark: Array) -> int:
    """The row where this mark comes again after exactly one word, or else `last`."""
    words = 0
    for ahead in range(row + 1, min(row + _REACH + 1, last)):
        words += not is_mark[table[ahead, WORD]]
        if words > 1:
            break
        if words and table[ahead, HASH] == table[row, HASH]:
            return ahead
    return last


@step
def _is_a_sentence(table: Array, row: int, last: int, is_mark: Array, is_common: Array) -> bool:
    """A row of topics tells the models something, and keeps its hashes. Nobody's topic is "#you" or "#the"."""
    for _ in range(_LOOK):
        ahead = _next(table, row, last, is_mark)
        if ahead == row + 2 and is_common[table[row + 1, WORD]]:
            return True
        row = ahead
    return False


@kernel
def _drop(chars: Array, table: Array, posts: Array, is_mark: Array, is_common: Array, dropped: Array) -> None:
    kept = first = 0
    for post in range(len(posts) - 1):
        last = posts[post + 1]
        filling = max(_FEWEST_TO_FILL, (last - first) // 3)
        for row in range(first, last):
            if is_mark[table[row, WORD]] and not dropped[row]:
                ahead, fewest = row, min(_FEWEST[min(chars[table[row, BEGIN]], 128)], filling)
                for _ in range(fewest - 1):
                    ahead = _next(table, ahead, last, is_mark)
                ahead = row if ahead < last else last
                if chars[table[row, BEGIN]] == _HASHTAG and not _is_a_sentence(table, ahead, last, is_mark, is_common):
                    ahead = last
                while ahead < last and not dropped[ahead]:
                    dropped[ahead], ahead = True, _next(table, ahead, last, is_mark)
            if kept < row:
                for column in range(table.shape[1]):
                    table[kept, column] = table[row, column]
            kept += not dropped[row]
        posts[post + 1], first = kept, last
