"""A post's language: its source's tag, or else a guess at whether it is the word list's language."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from models.compiled import Array, kernel
from models.text.repair import LAST_RESERVED
from models.text.tokens import BEGIN, END, UNKNOWN_WORD, WORD, Tokens

UNDETERMINED = "und"
_COMMON = 2_000  # places in the word list
_FEWEST_WORDS = 6  # to judge a text in Latin letters by
_OTHER_NAMES = {"eng": "en", "english": "en", "in": "id", "ind": "id", UNDETERMINED: ""}


def languages(tokens: Tokens, tags: Sequence[str | None] | None, own: str) -> tuple[list[str], Array]:
    """Each post's language, and whether that is `own`."""
    foreign = np.empty(len(tokens.posts) - 1, np.bool_)
    _guess(tokens.chars, tokens.table, tokens.posts, foreign)
    names = [own] * len(foreign)
    for post in np.flatnonzero(foreign).tolist():
        names[post] = UNDETERMINED
    if not tags or not any(tags):
        return names, ~foreign
    names = [code or guess for code, guess in zip(map(primary, tags), names, strict=True)]
    return names, np.fromiter(map(own.__eq__, names), np.bool_, len(names))


@lru_cache(1024)
def primary(tag: str | None) -> str:
    """The tag's language without its region, or "" if it names none."""
    code = (tag or "").strip().lower().replace("_", "-").partition("-")[0]
    return _OTHER_NAMES.get(code, code)


@kernel
def _guess(chars: Array, table: Array, posts: Array, foreign: Array) -> None:
    """Foreign is mostly in another script, even with look-alike letters folded, or mostly unknown words."""
    for post in range(len(foreign)):
        letters = other_script = words = common = unknown = 0
        for row in range(np.uint64(posts[post]), np.uint64(posts[post + 1])):
            word, size = table[row, WORD], table[row, END] - table[row, BEGIN]
            listed = (word > LAST_RESERVED) & (size > 1) & (chars[table[row, BEGIN]] >= 97)
            letters, words, common = letters + size * listed, words + listed, common + (listed & (word < _COMMON))
            if word == UNKNOWN_WORD:
                highest = 0
                for at in range(table[row, BEGIN], table[row, END]):
                    highest = max(highest, chars[at])
                if highest >= 97:  # not a number
                    letters, words, unknown = letters + size, words + 1, unknown + 1
                    other_script += size * (highest > 127)
        strange = words >= _FEWEST_WORDS and 4 * common < words and 3 * unknown > words
        foreign[post] = 2 * other_script > letters or strange
