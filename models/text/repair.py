"""Sees through disguised words, and replaces mentions and links.

Each disguised character stands for a set of letters: `1` for i or l, `*` for any. A trie of the word list gives
the likeliest word, or run of words, that those sets can spell. A word that the list has is never changed.
"""

from math import log
from typing import NamedTuple

import numpy as np

from models.compiled import Array, kernel, step
from models.text.tokens import BEGIN, END, HASH, UNKNOWN_WORD, WORD, Tokens
from models.text.trie import ALPHABET, COST, COST_UNIT, FIRST_CHILD, LETTERS, SPELLS

RESERVED = ("@user", "http", "https", "www")  # every word list starts with these
MENTION, LINK, LAST_RESERVED = 0, 1, len(RESERVED) - 1
LONGEST_WORD = 24

_LEET = {"0": "o", "1": "il", "2": "z", "3": "e", "4": "a", "5": "s", "6": "bg", "7": "t", "8": "b", "9": "g"}
_SYMBOLS = {"@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "*": ALPHABET[:26], "#": ALPHABET[:26]}
_BREAKS = dict.fromkeys(".-_,/~%&?^=", ALPHABET[:26])  # inside a word, these may hide a letter
_STANDS_FOR = {letter: letter for letter in ALPHABET} | _LEET | _SYMBOLS | _BREAKS
_ALIKE = {"i": "l", "l": "i", "v": "u"}  # tried last, as for "ugIy" or "fvck"
_LETTER_SETS, _ALIKE_SETS = (
    np.array([sum(1 << ALPHABET.index(c) for c in readings.get(chr(n), "")) for n in range(129)])
    for readings in (_STANDS_FOR, _ALIKE)
)
_OTHER, _LETTER, _DIGIT, _SYMBOL, _BREAK = range(5)
_GROUPS = {_LETTER: ALPHABET[:26], _DIGIT: "".join(_LEET), _SYMBOL: "".join(_SYMBOLS), _BREAK: "".join(_BREAKS)}
_CLASSES = np.array([next((kind for kind, group in _GROUPS.items() if chr(n) in group), _OTHER) for n in range(129)])
_AT, _BANG, _STAR, _HASHTAG, _COLON, _DOT, _DASH, _UNDERSCORE, _APOSTROPHE, _BLANK = b"@!*#:.-_' "

_REPEAT, _SPARE = 1 << 30, 1 << 29  # in a set of letters: it repeats the one before, or is a mask that may hide none
_NONE = 1 << 40
_MOST_MASKS = 6
_YEAR = 4  # so many spaced-out digits in a row are a number
_REPEAT_PENALTY = round(log(30) * COST_UNIT)  # "offf" is "off", though "of" is commoner
_SPARE_PENALTY = round(log(200) * COST_UNIT)  # "f**ck" is no "flock", but nor is "c**n" a "can"
_SPACED_BONUS = round(log(10) * COST_UNIT)  # "a*r*e" is no "agree", but "m*r*n" is no "morn"
_RAREST = np.array([0, 40, 400, 8000, _NONE])  # by length: short leetspeak is believed only of common words
_RAREST_ALIKE = 1500
_WORD_COST, _STRAY_COST, _BREAK_COST, _STAR_COST = 2.3, 14.0, 7.0, 3.0
_RUN_TOGETHER_COST, _HASHTAG_COST = 2.1, 3.2  # the most that a split may cost, a letter
# In Scratch.state. No row before the first three is tried again, which keeps the time linear.
_GLUED_UNTIL, _SPACED_UNTIL, _BROKEN_UNTIL, _DISGUISES, _COST, _BOLD = range(6)


class Scratch(NamedTuple):
    sets: Array  # the letters that each character of the word in hand may be
    places: Array  # where each of those stands in `chars`
    found: Array  # by length: the best word so far, and its cost
    stack: Array
    costs: Array  # of the best split of each tail of the word
    splits: Array  # that split's first word and its length
    state: Array  # of the post in hand


def repair(tokens: Tokens, trie: Array, hashes: Array) -> Tokens:
    room = len(tokens.chars) + 1
    scratch = Scratch(
        sets=np.empty(room, np.int64),
        places=np.empty(room, np.int64),
        found=np.empty((2 * LONGEST_WORD + 1, 2), np.int64),
        stack=np.empty((2 * LONGEST_WORD * (len(ALPHABET) + 1), 3), np.int64),
        costs=np.empty(room),
        splits=np.empty((room, 2), np.int64),
        state=np.empty(_BOLD + 1, np.int64),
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
def _alike(char: int) -> int:
    return _ALIKE_SETS[char if char < 128 else 128]


@step
def _is_mark(char: int) -> bool:
    return _class(char) >= _SYMBOL or char == _APOSTROPHE


@step
def _breaks(chars: Array, at: int) -> bool:
    return _class(chars[at]) == _BREAK and _class(chars[at + 1]) == _LETTER


@step
def _put(out: Array, count: int, word: int, begin: int, end: int) -> int:
    out[count, WORD], out[count, BEGIN], out[count, END] = word, begin, end
    return count + 1


@step
def _size(letters: int) -> int:
    size = 0
    while letters:
        size, letters = size + 1, letters & letters - 1
    return size


@step
def _spell(trie: Array, scratch: Scratch, first: int, last: int, spare_penalty: int) -> int:
    """Fill `found` with the best word for each prefix of the sets first..last. Return the longest prefix tried."""
    sets, found, stack = scratch.sets, scratch.found, scratch.stack
    node = length = penalty = depth = 0
    longest = -1
    while True:
        if length > longest:
            found[length, 0], found[length, 1], longest = -1, _NONE, length
        if trie[node, SPELLS] >= 0 and trie[node, COST] + penalty < found[length, 1]:
            found[length, 0], found[length, 1] = trie[node, SPELLS], trie[node, COST] + penalty
        if first + length < last:
            if sets[first + length] & (_REPEAT | _SPARE):
                dropped = _REPEAT_PENALTY if sets[first + length] & _REPEAT else spare_penalty
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = node, length + 1, penalty + dropped
                depth += 1
            choices = sets[first + length] & trie[node, LETTERS]
            while choices:
                child = trie[node, FIRST_CHILD] + _size(trie[node, LETTERS] & (choices & -choices) - 1)
                stack[depth, 0], stack[depth, 1], stack[depth, 2] = child, length + 1, penalty
                depth, choices = depth + 1, choices & choices - 1
        if not depth:
            return longest
        depth -= 1
        node, length, penalty = stack[depth, 0], stack[depth, 1], stack[depth, 2]


@step
def _one_word(chars: Array, begin: int, end: int, trie: Array, scratch: Scratch, alike: int) -> int:
    """The word that these characters disguise, or -1. Only a bold reading takes digits alone for a word."""
    length = letters = masks = spares = repeats = run = 0
    for at in range(begin, end):
        char = chars[at]
        masked, again = _letters(char) == _letters(_STAR), at > begin and chars[at - 1] == char
        repeated, spare = again and not masked, masked and not again and at > begin and chars[end - 1] != char
        run = run + 1 if repeated else 1
        if run <= (2 if _class(char) == _LETTER else 3):  # "w111" needs all three
            scratch.sets[length] = _letters(char) | alike * _alike(char) | _REPEAT * repeated | _SPARE * spare
            length += 1
        letters, repeats = letters + (_class(char) == _LETTER), repeats + repeated
        masks, spares = masks + masked, spares + spare
    plain = letters == end - begin
    if not (repeats or alike) if plain else alike:
        return -1
    if not (letters or (scratch.state[_BOLD] and not masks)) or masks > _MOST_MASKS:
        return -1
    penalty = -_SPACED_BONUS if spares == masks == letters - 1 > 1 else _SPARE_PENALTY
    if length > 2 * LONGEST_WORD or _spell(trie, scratch, np.int64(0), length, penalty) < length:
        return -1
    word, scratch.state[_COST] = scratch.found[length, 0], scratch.found[length, 1]
    if alike:
        return word if length > 3 and word < _RAREST_ALIKE else -1
    return word if plain or masks or word < _RAREST[min(length, 4)] else -1


@step
def _split(length: int, most: float, trie: Array, scratch: Scratch, out: Array, count: int) -> int:
    """Add the likeliest run of words that the sets spell, unless it costs more than `most` a letter."""
    places, found, costs, splits = scratch.places, scratch.found, scratch.costs, scratch.splits
    costs[length] = 0
    for first in range(length - 1, -1, -1):
        costs[first], splits[first, 0], splits[first, 1] = costs[first + 1] + _STRAY_COST, -1, 1
        for size in range(1, _spell(trie, scratch, first, length, np.int64(0)) + 1):
            if found[size, 0] >= 0:
                cost = costs[first + size] + found[size, 1] / COST_UNIT + _WORD_COST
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
    length = letters = digits = gap = 0
    after = row
    for ahead in range(row, last):
        at = table[ahead, BEGIN]
        kind = _class(chars[at])
        size = table[ahead, END] - at
        if size > 1 and not (kind != _OTHER and length > 1 and size <= 4 and chars[at + 1] == _APOSTROPHE):
            break  # but for an ending, as in "y o u're"
        joined = size == 1 and _is_mark(chars[at + 1]) and chars[at + 2] != _BLANK
        if joined and length and chars[at - 1] == _BLANK and _class(chars[at + 2]) != _BREAK:
            break  # this one starts another word, as in "a f*ke"
        if not _LETTER <= kind <= _DIGIT:
            alone = (at == 0 or chars[at - 1] == _BLANK) and chars[at + 1] == _BLANK
            inside = ahead + 1 < last and table[ahead + 1, END] == at + 3 and _class(chars[at + 2]) == _LETTER
            if not (alone and inside and (kind == _SYMBOL or chars[at] == _APOSTROPHE)):
                if length and ahead == after:
                    continue  # as the dots in "u.g.l.y"
                break
        if length > 1 and at - scratch.places[length - 1] != gap:
            if length == 2 and at - scratch.places[1] < gap:
                return 1, 1, row + 1  # a word of one letter, as in "a   f o o l"
            break
        gap = at - scratch.places[length - 1] if length else 0
        for place in range(at, at + size):
            scratch.sets[length], scratch.places[length] = _letters(chars[place]), place
            length, letters = length + 1, letters + (_class(chars[place]) == _LETTER)
        after, digits = ahead + 1, digits + 1 if kind == _DIGIT else 0
        for back in range(_YEAR if digits >= _YEAR else 0):
            scratch.sets[length - 1 - back] = 0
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
def _trim(chars: Array, begin: int, end: int) -> tuple[int, int, int, int]:
    """Leave out exclamation marks and a hashtag's sign. Return the range without the stars around it, and with them."""
    while end > begin and chars[end - 1] == _BANG:
        end -= 1
    start, stop = begin, end
    while start < stop and chars[start] in (_STAR, _HASHTAG):
        start += 1
    while stop > start and chars[stop - 1] in (_STAR, _BANG):
        stop -= 1
    end = stop if chars[stop] == _BANG else end
    return start, stop, begin if start == begin + 1 and chars[begin] == _STAR else start, end


@step
def _rarity(word: int) -> float:
    return log(word + 1) if word >= 0 else _STRAY_COST


@step
def _with_symbols(chars: Array, table: Array, row: int, trie: Array, scratch: Scratch) -> tuple[int, int, int]:
    """The word that these glued tokens disguise, or -1, and its range.

    A star at either end is a mask if that gives a far likelier word: it is in "*diot", and not in "**guess who**".
    """
    start, stop, begin, end = _trim(chars, table[row, BEGIN], table[scratch.state[_GLUED_UNTIL] - 1, END])
    best, least, starred = (-1, start, stop), np.inf, end - begin > stop - start
    if start == stop:
        return best
    while table[row, END] <= start:
        row += 1
    plain = table[row, END] >= stop and _class(chars[start]) != _SYMBOL and table[row, WORD] >= 0
    if plain and (start > begin or stop - start > 2 or end - stop < 2):  # "a**" is never "a"
        least = _rarity(table[row, WORD])
    doubt = _STAR_COST * ((start > begin) + (0 < end - stop < 3))
    if not plain and (start == begin or stop == end):
        doubt = -_STRAY_COST  # "*d**t" is no "dont"
    for stars in range(plain, 1 + starred):
        first, last = (begin, end) if stars else (start, stop)
        word = _one_word(chars, first, last, trie, scratch, np.int64(0))
        cost = scratch.state[_COST] / COST_UNIT + stars * doubt
        if word >= 0 and cost < least:
            best, least = (word, first, last), cost
    return best


@step
def _broken(chars: Array, table: Array, row: int, last: int, trie: Array, scratch: Scratch) -> int:
    """The word that marks break up, as in "f-ck" or "id.iot", if it is likelier than its parts; or else -1."""
    after, parts = row, 0.0
    while after < last and (after == row or table[after, BEGIN] == table[after - 1, END]):
        word, at = table[after, WORD], table[after, BEGIN]
        if _class(chars[at]) == _LETTER:
            parts += _WORD_COST + _rarity(word)
        elif _breaks(chars, at):
            parts -= _BREAK_COST
        else:
            break
        after += 1
    scratch.state[_BROKEN_UNTIL] = after
    begin, end = table[row, BEGIN], table[after - 1, END]
    if end - begin == after - row:  # initials, as in "e.g"
        return -1
    word = _one_word(chars, begin, end, trie, scratch, np.int64(0))
    if word < 0 or scratch.state[_COST] / COST_UNIT + _WORD_COST >= parts:
        return -1
    for mark in range(row + 1, after, 2):
        chars[table[mark, BEGIN]] = _STAR  # for `masks` to find
    return word


@step
def _masked(chars: Array, begin: int, end: int) -> bool:
    masks = 0
    for at in range(begin, end):
        masks += chars[at] in (_STAR, _HASHTAG)
    return masks > 0


@step
def _mend(
    chars: Array, table: Array, row: int, last: int, trie: Array, scratch: Scratch, out: Array, count: int
) -> tuple[int, int]:
    """Add what the tokens from this row on disguise, if anything. Return the next row, and the new count."""
    word, begin, end = table[row, WORD], table[row, BEGIN], table[row, END]
    kind, following, after, state = _class(chars[begin]), chars[end], row + 1, scratch.state
    bold = state[_BOLD]
    if MENTION < word <= LAST_RESERVED and following in (_COLON, _DOT):
        while after < last and table[after, BEGIN] == table[after - 1, END]:
            after += 1
        return after, _put(out, count, np.int64(LINK), begin, table[after - 1, END])
    if row >= state[_GLUED_UNTIL] and _LETTER <= kind <= _SYMBOL:
        state[_GLUED_UNTIL] = _glued(chars, table, row, last, np.bool_(False))
        if state[_GLUED_UNTIL] > after:
            found, start, stop = _with_symbols(chars, table, row, trie, scratch)
            if found >= 0:
                while after < last and table[after, BEGIN] < stop:
                    after += 1
                state[_DISGUISES] += not _masked(chars, start, stop)  # "f*ck" is no sign that "2009" is a word
                return after, _put(out, count, found, start, stop)
    if chars[begin] == _AT and following != _BLANK:
        after = _glued(chars, table, row, last, np.bool_(True))
        if after > row + 1:
            return after, _put(out, count, np.int64(MENTION), begin, table[after - 1, END])
    if end == begin + 1 and row >= state[_SPACED_UNTIL]:
        length, letters, stop = _spaced(chars, table, row, last, scratch)
        state[_SPACED_UNTIL] = stop if length > 2 else row
        if length >= 3 - bold and 2 * letters > length - bold:
            made = _split(length, _STRAY_COST, trie, scratch, out, count)
            if made > count:
                state[_DISGUISES] += 2 * (length > 3)
                return stop, made
    if row >= state[_BROKEN_UNTIL] and kind == _LETTER and _breaks(chars, end):
        found = _broken(chars, table, row, last, trie, scratch)
        if found >= 0:
            return state[_BROKEN_UNTIL], _put(out, count, found, begin, table[state[_BROKEN_UNTIL] - 1, END])
    if word == UNKNOWN_WORD or (bold and (kind == _DIGIT or chars[begin] == _AT)):
        for alike in range(2):
            found = _one_word(chars, begin, end, trie, scratch, alike)
            if found >= 0:
                break
        if found < 0:
            return after, _run_together(chars, begin, end, trie, scratch, out, count)
        for at in range(begin, end):
            state[_DISGUISES] += _class(chars[at]) == _DIGIT
        return after, _put(out, count, found, begin, end)
    return after, count


@kernel
def _repair(
    chars: Array, table: Array, posts: Array, trie: Array, hashes: Array, scratch: Scratch, out: Array, out_posts: Array
) -> None:
    post, bold, state = 0, False, scratch.state
    while post < len(posts) - 1:
        count, row, last = out_posts[post], posts[post], posts[post + 1]
        for part in range(len(state)):
            state[part] = bold and part == _BOLD
        while row < last:
            word, begin, end = table[row, WORD], table[row, BEGIN], table[row, END]
            ahead, after, made = min(row + 1, last - 1), row + 1, count
            single, in_a_row = end == begin + 1, (ahead > row) & (table[ahead, END] == table[ahead, BEGIN] + 1)
            doubtful = (word <= LAST_RESERVED) | (_class(chars[end]) == _SYMBOL) | _breaks(chars, end)
            if doubtful | single & (bold | in_a_row | (_class(chars[begin]) == _SYMBOL)):
                after, made = _mend(chars, table, row, last, trie, scratch, out, count)
                for added in range(count, made):
                    out[added, HASH] = hashes[out[added, WORD]]
                if made == count and single and not _LETTER <= _class(chars[begin]) <= _DIGIT:
                    while after < last and table[after, HASH] == table[row, HASH]:  # "!!!" is one token
                        end, after = table[after, END], after + 1
            if made == count:
                out[count, HASH] = table[row, HASH]
                made = _put(out, count, word, begin, end)
            row, count = after, made
        # A post that is plainly disguised is read again, taking "1" for "i" and "s o" for "so".
        bold = state[_DISGUISES] >= 2 and not bold
        if not bold:
            post += 1
            out_posts[post] = count
