"""Sees through disguised words, and replaces mentions and links.

Each disguised character stands for a set of letters: `1` for i or l, `*` for any. A trie of the word list gives
the likeliest word, or run of words, that those sets can spell. A word that the list has is never changed.
"""

from math import log
from typing import NamedTuple

import numpy as np

from models.compiled import Array, kernel, step
from models.text.tokens import BEGIN, END, HASH, UNKNOWN_WORD, WORD, Tokens

RESERVED = ("@user", "http", "https", "www")  # every word list starts with these
MENTION, LINK, LAST_RESERVED = 0, 1, len(RESERVED) - 1
LONGEST_WORD = 24

_ALPHABET = "abcdefghijklmnopqrstuvwxyz'"
_LEET = {"0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "bg", "7": "t", "8": "b", "9": "g"}
_SYMBOLS = {"@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "*": _ALPHABET[:26], "#": _ALPHABET[:26]}
_STANDS_FOR = {letter: letter for letter in _ALPHABET} | _LEET | _SYMBOLS
_LETTER_SETS = np.array([sum(1 << _ALPHABET.index(c) for c in _STANDS_FOR.get(chr(n), "")) for n in range(129)])
_OTHER, _LETTER, _DIGIT, _SYMBOL, _SEPARATOR = range(5)
_GROUPS = {_LETTER: _ALPHABET[:26], _DIGIT: "".join(_LEET), _SYMBOL: "".join(_SYMBOLS), _SEPARATOR: ".-_,/~'"}
_CLASSES = np.array([next((kind for kind, group in _GROUPS.items() if chr(n) in group), _OTHER) for n in range(129)])
_AT, _BANG, _STAR, _HASHTAG, _COLON, _DOT, _DASH, _UNDERSCORE, _APOSTROPHE, _BLANK = b"@!*#:.-_' "

_CHILDREN, _SPELLS = 27, 28  # a trie node's columns after one a letter: its set of children, and its word plus 1
_OPTIONAL = 1 << 30  # in a set of letters: this one repeats the one before
_NONE = 1 << 40
_MOST_MASKS = 6
_DROP_PENALTY = 30  # "offf" is "off", though "of" is commoner
_RAREST = np.array([0, 40, 400, 8000, _NONE])  # by length: short leetspeak is believed only of common words
_WORD_COST, _STRAY_COST = 2.3, 14.0
_RUN_TOGETHER_COST, _HASHTAG_COST = 2.1, 3.2  # the most that a split may cost, a letter


class Scratch(NamedTuple):
    sets: Array  # the letters that each character of the word in hand may be
    places: Array  # where each of those stands in `chars`
    found: Array  # by length: the best word so far, and its rank after penalties
    stack: Array
    costs: Array  # of the best split of each tail of the word
    splits: Array  # that split's first word and its length


def build_trie(chars: Array, ends: Array) -> Array:
    trie = np.zeros((len(chars) + 1, _SPELLS + 1), np.int32)  # pages that stay zero take no memory
    _fill_trie(chars, ends, trie)
    return trie


def repair(tokens: Tokens, trie: Array, hashes: Array) -> Tokens:
    room = len(tokens.chars) + 1
    scratch = Scratch(
        sets=np.empty(room, np.int64),
        places=np.empty(room, np.int64),
        found=np.empty((2 * LONGEST_WORD + 1, 2), np.int64),
        stack=np.empty((2 * LONGEST_WORD * _SPELLS, 3), np.int64),
        costs=np.empty(room),
        splits=np.empty((room, 2), np.int64),
    )
    table, posts = np.empty((room, 4), np.int64), np.zeros_like(tokens.posts)
    _repair(tokens.chars, tokens.table, tokens.posts, trie, hashes, scratch, table, posts)
    return Tokens(tokens.chars, tokens.origins, table[: posts[-1]], posts)


@step
def _class(char: int) -> int:
    return _CLASSES[char if char < 128 else 128]


@step
def _letters(char: int) -> int:
    return _LETTER_SETS[char if char < 128 else 128]


@step
def _put(out: Array, count: int, word: int, begin: int, end: int) -> int:
    out[count, WORD], out[count, BEGIN], out[count, END] = word, begin, end
    return count + 1


@kernel
def _fill_trie(chars: Array, ends: Array, trie: Array) -> None:
    nodes = 1
    for word in range(LAST_RESERVED + 1, len(ends)):
        node = 0
        for at in range(ends[word - 1], ends[word]):
            letter = 26 if chars[at] == _APOSTROPHE else chars[at] - 97
            if not (_class(chars[at]) == _LETTER or (letter == 26 and node)):
                break
            if not trie[node, letter]:
                trie[node, letter] = nodes
                trie[node, _CHILDREN] |= 1 << letter
                nodes += 1
            node = trie[node, letter]
        else:
            trie[node, _SPELLS] = word + 1


@step
def _spell(trie: Array, scratch: Scratch, first: int, last: int) -> int:
    """Fill `found` with the best word for each prefix of the sets first..last. Return the longest prefix tried."""
    sets, _, found, stack, _, _ = scratch
    stack[0, 0], stack[0, 1], stack[0, 2] = 0, 0, 1
    depth, longest = 1, -1
    while depth:
        depth -= 1
        node, length, penalty = stack[depth, 0], stack[depth, 1], stack[depth, 2]
        if length > longest:
            found[length, 0], found[length, 1], longest = -1, _NONE, length
        if 0 < trie[node, _SPELLS] * penalty < found[length, 1]:
            found[length, 0], found[length, 1] = trie[node, _SPELLS] - 1, trie[node, _SPELLS] * penalty
        if first + length == last or length == 2 * LONGEST_WORD:
            continue
        if sets[first + length] & _OPTIONAL:
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = node, length + 1, min(penalty * _DROP_PENALTY, 1 << 20)
            depth += 1
        choices = sets[first + length] & trie[node, _CHILDREN]
        while choices:
            letter = np.int64(np.float64(choices & -choices).view(np.int64) >> 52) - 1023  # the lowest bit's place
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = trie[node, letter], length + 1, penalty
            depth, choices = depth + 1, choices & choices - 1
    return longest


@step
def _one_word(chars: Array, begin: int, end: int, bold: bool, trie: Array, scratch: Scratch) -> int:
    """The word that these characters disguise, or -1. Only a `bold` reading takes digits alone for a word."""
    length = letters = masks = repeats = run = 0
    for at in range(begin, end):
        char = chars[at]
        masked = char == _STAR or char == _HASHTAG
        repeated = not masked and at > begin and chars[at - 1] == char
        run = run + 1 if repeated else 1
        if run <= (2 if _class(char) == _LETTER else 3):  # "w111" needs all three
            scratch.sets[length] = _letters(char) | (_OPTIONAL if repeated else 0)
            length += 1
        letters, masks, repeats = letters + (_class(char) == _LETTER), masks + masked, repeats + repeated
    plain = letters == end - begin
    if (plain and not repeats) or not (letters or (bold and not masks)) or masks > _MOST_MASKS:
        return -1
    if _spell(trie, scratch, np.int64(0), length) < length:
        return -1
    word = scratch.found[length, 0]
    return word if plain or masks or word < _RAREST[min(length, 4)] else -1


@step
def _split(length: int, most: float, trie: Array, scratch: Scratch, out: Array, count: int) -> int:
    """Add the likeliest run of words that the sets spell, unless it costs more than `most` a letter."""
    _, places, found, _, costs, splits = scratch
    costs[length] = 0
    for first in range(length - 1, -1, -1):
        costs[first], splits[first, 0], splits[first, 1] = costs[first + 1] + _STRAY_COST, -1, 1
        for size in range(1, _spell(trie, scratch, first, length) + 1):
            if found[size, 0] >= 0:
                cost = costs[first + size] + log(found[size, 1]) + _WORD_COST  # Zipf's law
                if cost < costs[first]:
                    costs[first], splits[first, 0], splits[first, 1] = cost, found[size, 0], size
    first = 0 if costs[0] <= most * length else length
    while first < length:
        word, size = splits[first, 0], splits[first, 1]
        if word >= 0:
            count = _put(out, count, word, places[first], places[first + size - 1] + 1)
        first += size
    return count


@step
def _run_together(chars: Array, begin: int, end: int, trie: Array, scratch: Scratch, out: Array, count: int) -> int:
    """Split a hashtag, or words written with no spaces between."""
    hashtag = begin > 0 and chars[begin - 1] == _HASHTAG
    if end - begin < (5 if hashtag else 9):
        return count
    for at in range(begin, end):
        scratch.sets[at - begin], scratch.places[at - begin] = _letters(chars[at]), at
    return _split(end - begin, _HASHTAG_COST if hashtag else _RUN_TOGETHER_COST, trie, scratch, out, count)


@step
def _spaced(chars: Array, table: Array, row: int, last: int, scratch: Scratch) -> tuple[int, int, int]:
    """Gather evenly spaced single characters. Return how many, how many are letters, and the row after them."""
    length = letters = gap = 0
    after = row
    for ahead in range(row, last):
        at = table[ahead, BEGIN]
        kind = _class(chars[at])
        size = table[ahead, END] - at
        if kind == _OTHER or (size > 1 and not (length > 1 and size <= 4 and chars[at + 1] == _APOSTROPHE)):
            break  # but for an ending, as in "y o u're"
        joined = size == 1 and _class(chars[at + 1]) >= _SYMBOL and chars[at + 2] != _BLANK
        if joined and length and chars[at - 1] == _BLANK and _class(chars[at + 2]) != _SEPARATOR:
            break  # this one starts another word, as in "a f*ke"
        if kind >= _SYMBOL:
            alone = (at == 0 or chars[at - 1] == _BLANK) and chars[at + 1] == _BLANK
            inside = ahead + 1 < last and table[ahead + 1, END] == at + 3 and _class(chars[at + 2]) == _LETTER
            if not alone and length and ahead == after:
                continue  # as the dots in "u.g.l.y"
            if not (alone and inside and (kind == _SYMBOL or chars[at] == _APOSTROPHE)):
                break
        if length > 1 and at - scratch.places[length - 1] != gap:
            break
        gap = at - scratch.places[length - 1] if length else 0
        for place in range(at, at + size):
            scratch.sets[length], scratch.places[length] = _letters(chars[place]), place
            length, letters = length + 1, letters + (_class(chars[place]) == _LETTER)
        after = ahead + 1
    return length, letters, after


@step
def _glued(chars: Array, table: Array, row: int, last: int, mention: bool) -> int:
    """The row after the tokens that follow this one with no space, and can be part of one word or handle."""
    after = row + 1
    while after < last and table[after, BEGIN] == table[after - 1, END]:
        at = table[after, BEGIN]
        joins = _class(chars[at]) == _SYMBOL
        if mention:
            inner = (chars[at] == _DOT or chars[at] == _DASH) and _LETTER <= _class(chars[at + 1]) <= _DIGIT
            joins = inner or chars[at] == _UNDERSCORE
        if not (joins or _LETTER <= _class(chars[at]) <= _DIGIT):
            break
        after += 1
    return after


@step
def _trim(chars: Array, begin: int, end: int) -> tuple[int, int]:
    """Leave out exclamation marks, a hashtag's sign and *emphasis*."""
    while end > begin and chars[end - 1] == _BANG:
        end -= 1
    starred = chars[begin] == _STAR
    while begin < end and (chars[begin] == _STAR or chars[begin] == _HASHTAG):
        begin += 1
    while end > begin and chars[end - 1] == _STAR and starred:
        end -= 1
    return begin, end


@kernel
def _repair(
    chars: Array, table: Array, posts: Array, trie: Array, hashes: Array, scratch: Scratch, out: Array, out_posts: Array
) -> None:
    post, bold = 0, np.bool_(False)
    while post < len(posts) - 1:
        count, row, last = out_posts[post], posts[post], posts[post + 1]
        tried_glued = tried_spaced = disguises = 0  # rows before the first two were tried, which keeps this linear
        while row < last:
            word, begin, end = table[row, WORD], table[row, BEGIN], table[row, END]
            before, after, following = count, row + 1, chars[end]
            if word <= LAST_RESERVED or end == begin + 1 or _class(following) == _SYMBOL:
                kind = _class(chars[begin])
                if word > MENTION and word <= LAST_RESERVED and (following == _COLON or following == _DOT):
                    while after < last and table[after, BEGIN] == table[after - 1, END]:
                        after += 1
                    count = _put(out, count, np.int64(LINK), begin, table[after - 1, END])
                elif row >= tried_glued and _LETTER <= kind <= _SYMBOL:
                    tried_glued = _glued(chars, table, row, last, np.bool_(False))
                    start, stop = _trim(chars, begin, table[tried_glued - 1, END])
                    # A word of the list with only marks around it, as in "stop!" or "your*", is no disguise.
                    plain = word >= 0 and kind != _SYMBOL and stop <= end + (following == _STAR)
                    if start < stop and tried_glued > after and not plain:
                        lone = start > begin and table[row + 1, END] >= stop
                        found = -1 if lone else _one_word(chars, start, stop, bold, trie, scratch)
                        if found >= 0:
                            count, disguises = _put(out, count, found, start, stop), disguises + 1
                            while after < last and table[after, BEGIN] < stop:
                                after += 1
                if count == before and chars[begin] == _AT and following != _BLANK:
                    after = _glued(chars, table, row, last, np.bool_(True))
                    if after > row + 1:
                        count = _put(out, count, np.int64(MENTION), begin, table[after - 1, END])
                if count == before and end == begin + 1 and row >= tried_spaced:
                    length, letters, stop = _spaced(chars, table, row, last, scratch)
                    tried_spaced = stop if length > 2 else row
                    if length >= 3 - bold and 2 * letters > length - bold:
                        count = _split(length, _STRAY_COST, trie, scratch, out, count)
                        if count > before:
                            after, disguises = stop, disguises + 2 * (length > 3)
                if count == before and (word == UNKNOWN_WORD or (bold and (kind == _DIGIT or chars[begin] == _AT))):
                    found = _one_word(chars, begin, end, bold, trie, scratch)
                    if found >= 0:
                        count = _put(out, count, found, begin, end)
                        for at in range(begin, end):
                            disguises += _class(chars[at]) == _DIGIT
                    else:
                        count = _run_together(chars, begin, end, trie, scratch, out, count)
                if count == before and end == begin + 1 and kind != _LETTER and kind != _DIGIT:
                    while after < last and table[after, HASH] == table[row, HASH]:  # "!!!" is one token
                        after += 1
            if count == before:
                out[count, HASH] = table[row, HASH]
                count = _put(out, count, word, begin, table[after - 1, END])
            else:
                for made in range(before, count):
                    out[made, HASH] = hashes[out[made, WORD]]
            row = after
        # A post that is plainly disguised is read again, taking "1" for "i" and "s o" for "so".
        bold = disguises >= 2 and not bold
        if not bold:
            post += 1
            out_posts[post] = count
