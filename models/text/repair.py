"""Finds the tokens that disguise a word and replaces them with it, as it does mentions and links.

A word that the list has is never changed while it stands alone.
"""

import numpy as np

from models.compiled import Array, kernel, step
from models.text.letters import BREAK, DIGIT, LETTER, OTHER, SYMBOL, breaks, is_mark, kind_of, letters_of
from models.text.slips import misspelled
from models.text.spelling import (
    BOLD,
    BROKEN_UNTIL,
    DISGUISES,
    GLUED_UNTIL,
    MASKED,
    MASKED_WORDS,
    PRICE,
    SPACED_UNTIL,
    STRAY_COST,
    THICK,
    WORD_COST,
    Scratch,
    new_scratch,
    one_word,
    put,
    rarity,
    run_together,
    split,
)
from models.text.tokens import BEGIN, END, HASH, UNKNOWN_WORD, WORD, Tokens
from models.text.trie import COST_UNIT

RESERVED = ("@user", "http", "https", "www")  # every word list starts with these
MENTION, LINK, LAST_RESERVED = 0, 1, len(RESERVED) - 1
_AT, _BANG, _STAR, _HASHTAG, _COLON, _DOT, _DASH, _UNDERSCORE, _PERCENT, _APOSTROPHE, _BLANK = b"@!*#:.-_%' "
MANY_MASKS = 3  # masked words in a post, from which it counts as masked throughout
_YEAR = 4  # so many spaced-out digits in a row are a number
_BREAK_COST, _STAR_COST = 7.0, 3.0  # of taking punctuation for a mask


def repair(tokens: Tokens, trie: Array, hashes: Array) -> tuple[Tokens, Array]:
    """Also return rows among which are all that were replaced."""
    room = len(tokens.chars) + 1
    table, posts = np.empty((room, 4), np.int64), np.zeros_like(tokens.posts)
    mended = np.zeros(room, np.bool_)
    _repair(tokens.chars, tokens.table, tokens.posts, trie, hashes, new_scratch(room), table, posts, mended)
    return Tokens(tokens.chars, tokens.origins, table[: posts[-1]], posts), np.flatnonzero(mended[: posts[-1]])


@step
def _spaced(chars: Array, table: Array, row: int, last: int, scratch: Scratch) -> tuple[int, int, int]:
    """Gather evenly spaced single characters. Return how many, how many are letters, and the row after them."""
    length = letters = digits = gap = 0
    after = row
    for ahead in range(row, last):
        at = table[ahead, BEGIN]
        kind = kind_of(chars[at])
        size = table[ahead, END] - at
        if size > 1 and not (kind != OTHER and length > 1 and size <= 4 and chars[at + 1] == _APOSTROPHE):
            break  # but for an ending, as in "y o u're"
        joined = size == 1 and is_mark(chars[at + 1]) and chars[at + 2] != _BLANK
        if joined and length and chars[at - 1] == _BLANK and kind_of(chars[at + 2]) != BREAK:
            break  # this one starts another word, as in "a f*ke"
        if not LETTER <= kind <= DIGIT:
            alone = (at == 0 or chars[at - 1] == _BLANK) and chars[at + 1] == _BLANK
            inside = ahead + 1 < last and table[ahead + 1, END] == at + 3 and kind_of(chars[at + 2]) == LETTER
            if not (alone and inside and (kind == SYMBOL or chars[at] == _APOSTROPHE)):
                if length and ahead == after:
                    continue  # as the dots in "u.g.l.y"
                break
        if length > 1 and at - scratch.places[length - 1] != gap:
            if length == 2 and at - scratch.places[1] < gap:
                return 1, 1, row + 1  # a word of one letter, as in "a   f o o l"
            break
        gap = at - scratch.places[length - 1] if length else 0
        for place in range(at, at + size):
            scratch.sets[length], scratch.places[length] = letters_of(chars[place]), place
            length, letters = length + 1, letters + (kind_of(chars[place]) == LETTER)
        after, digits = ahead + 1, digits + 1 if kind == DIGIT else 0
        for back in range(_YEAR if digits >= _YEAR else 0):
            scratch.sets[length - 1 - back] = 0
    return length, letters, after


@step
def _glued(chars: Array, table: Array, row: int, last: int, mention: bool) -> int:
    """The row after the tokens that follow this one with no space, and can be part of one word or handle."""
    after = row + 1
    while after < last and table[after, BEGIN] == table[after - 1, END]:
        at = table[after, BEGIN]
        joins = kind_of(chars[at]) == SYMBOL
        if mention:
            inner = (chars[at] == _DOT or chars[at] == _DASH) and LETTER <= kind_of(chars[at + 1]) <= DIGIT
            joins = inner or chars[at] == _UNDERSCORE
        if not (joins or LETTER <= kind_of(chars[at]) <= DIGIT):
            break
        after += 1
    return after


@step
def _trim(chars: Array, begin: int, end: int, thick: int) -> tuple[int, int, int, int]:
    """Leave out exclamation marks and a hashtag's sign. Return the range without the stars around it, and with them."""
    while end > begin and chars[end - 1] == _BANG:
        end -= 1
    start, stop = begin, end
    while start < stop and chars[start] in (_STAR, _HASHTAG):
        start += 1
    while stop > start and chars[stop - 1] in (_STAR, _BANG):
        stop -= 1
    end = stop if chars[stop] == _BANG else end
    return start, stop, begin if start <= begin + 1 + thick and chars[begin] == _STAR else start, end


@step
def _with_symbols(chars: Array, table: Array, row: int, trie: Array, scratch: Scratch) -> tuple[int, int, int]:
    """The word that these glued tokens disguise, or -1, and its range.

    A star at either end is a mask if that gives a far likelier word: it is in "*diot", and not in "**guess who**".
    In a post that is thick with masks, it is one whenever it can be.
    """
    start, stop, begin, end = _trim(
        chars, table[row, BEGIN], table[scratch.state[GLUED_UNTIL] - 1, END], scratch.state[THICK]
    )
    best, least, starred = (-1, start, stop), np.inf, end - begin > stop - start
    if start == stop:
        return best
    while table[row, END] <= start:
        row += 1
    plain = table[row, END] >= stop and kind_of(chars[start]) != SYMBOL and table[row, WORD] >= 0
    if plain and (start > begin or stop - start > 2 or end - stop < 2):  # "a**" is never "a"
        least = rarity(table[row, WORD])
    doubt = _STAR_COST * ((start > begin) + (0 < end - stop < 3))
    if scratch.state[THICK] or (not plain and (start == begin or stop == end)):
        doubt = -STRAY_COST  # "*d**t" is no "dont"
    for stars in range(plain, 1 + starred):
        first, last = (begin, end) if stars else (start, stop)
        word = one_word(chars, first, last, trie, scratch)
        cost = scratch.state[PRICE] / COST_UNIT + stars * doubt
        if word >= 0 and cost < least:
            best, least = (word, first, last), cost
    return best


@step
def _broken(chars: Array, table: Array, row: int, last: int, trie: Array, scratch: Scratch) -> int:
    """The word that marks break up, as in "f-ck" or "id.iot", if it is likelier than its parts; or else -1."""
    ahead, after, parts, marks = row, row, 0.0, 0.0
    while ahead < last and (ahead == row or table[ahead, BEGIN] == table[ahead - 1, END]):
        word, at = table[ahead, WORD], table[ahead, BEGIN]
        if kind_of(chars[at]) == LETTER:
            after, parts, marks = ahead + 1, parts + WORD_COST + rarity(word) - marks, 0.0
        elif table[ahead, END] == at + 1 and breaks(chars, at):
            marks = _BREAK_COST
        else:
            break
        ahead += 1
    scratch.state[BROKEN_UNTIL] = after
    begin, end = table[row, BEGIN], table[after - 1, END]
    mark = chars[begin + 1]
    masked = mark in (_DASH, _UNDERSCORE, _PERCENT) or kind_of(mark) == SYMBOL or mark >= 128
    if after == row + 1 or (end - begin == after - row and not (masked and chars[begin] != chars[end - 1])):
        return -1  # initials or a face, as in "e.g" or "T_T"
    word = one_word(chars, begin, end, trie, scratch)
    return word if scratch.state[PRICE] / COST_UNIT + WORD_COST < parts else -1


@step
def _mend(
    chars: Array, table: Array, row: int, last: int, trie: Array, scratch: Scratch, out: Array, count: int
) -> tuple[int, int]:
    """Add what the tokens from this row on disguise, if anything. Return the next row, and the new count."""
    word, begin, end = table[row, WORD], table[row, BEGIN], table[row, END]
    kind, following, after, state = kind_of(chars[begin]), chars[end], row + 1, scratch.state
    bold = state[BOLD]
    if MENTION < word <= LAST_RESERVED and following in (_COLON, _DOT):
        while after < last and table[after, BEGIN] == table[after - 1, END]:
            after += 1
        return after, put(out, count, np.int64(LINK), begin, table[after - 1, END])
    if row >= state[GLUED_UNTIL] and LETTER <= kind <= SYMBOL:
        state[GLUED_UNTIL] = _glued(chars, table, row, last, np.bool_(False))
        if state[GLUED_UNTIL] > after:
            found, start, stop = _with_symbols(chars, table, row, trie, scratch)
            if found >= 0:
                while after < last and table[after, BEGIN] < stop:
                    after += 1
                state[DISGUISES] += not state[MASKED]  # "f*ck" is no sign that "2009" is a word
                state[MASKED_WORDS] += state[MASKED]
                return after, put(out, count, found, start, stop)
    if chars[begin] == _AT and following != _BLANK:
        after = _glued(chars, table, row, last, np.bool_(True))
        if after > row + 1:
            return after, put(out, count, np.int64(MENTION), begin, table[after - 1, END])
    if end == begin + 1 and row >= state[SPACED_UNTIL]:
        length, letters, stop = _spaced(chars, table, row, last, scratch)
        state[SPACED_UNTIL] = stop if length > 2 else row
        if length >= 3 - bold and 2 * letters > length - bold:
            made = split(length, STRAY_COST, trie, scratch, out, count)
            if made > count:
                state[DISGUISES] += 2 * (length > 3)
                return stop, made
    if row >= state[BROKEN_UNTIL] and kind == LETTER and breaks(chars, end):
        found = _broken(chars, table, row, last, trie, scratch)
        if found >= 0:
            return state[BROKEN_UNTIL], put(out, count, found, begin, table[state[BROKEN_UNTIL] - 1, END])
    if word == UNKNOWN_WORD or (bold and (kind == DIGIT or chars[begin] == _AT)):
        found = one_word(chars, begin, end, trie, scratch)
        if found < 0:
            found = misspelled(chars, begin, end, trie)
        if found < 0:
            return after, run_together(chars, begin, end, trie, scratch, out, count)
        for at in range(begin, end):
            state[DISGUISES] += kind_of(chars[at]) == DIGIT and not state[MASKED]
        return after, put(out, count, found, begin, end)
    return after, count


@kernel
def _repair(
    chars: Array,
    table: Array,
    posts: Array,
    trie: Array,
    hashes: Array,
    scratch: Scratch,
    out: Array,
    out_posts: Array,
    mended: Array,
) -> None:
    post, bold, thick, state = 0, False, False, scratch.state
    while post < len(posts) - 1:
        count, row, last = out_posts[post], posts[post], posts[post + 1]
        for part in range(len(state)):
            state[part] = (bold and part == BOLD) or (thick and part == THICK)
        while row < last:
            word, begin, end = table[row, WORD], table[row, BEGIN], table[row, END]
            ahead, after, made = min(row + 1, last - 1), row + 1, count
            single, in_a_row = end == begin + 1, (ahead > row) & (table[ahead, END] == table[ahead, BEGIN] + 1)
            doubtful = (word <= LAST_RESERVED) | (kind_of(chars[end]) == SYMBOL) | breaks(chars, end)
            if doubtful | single & (bold | in_a_row | (kind_of(chars[begin]) == SYMBOL)):
                after, made = _mend(chars, table, row, last, trie, scratch, out, count)
                for added in range(count, made):
                    out[added, HASH], mended[added] = hashes[out[added, WORD]], True
                if made == count and single and not LETTER <= kind_of(chars[begin]) <= DIGIT:
                    while after < last and table[after, HASH] == table[row, HASH]:  # "!!!" is one token
                        end, after = table[after, END], after + 1
            if made == count:
                out[count, HASH] = table[row, HASH]
                made = put(out, count, word, begin, end)
            row, count = after, made
        # A post that is plainly disguised is read again, taking "1" for "i" and "s o" for "so". So is one that
        # is thick with masks, taking its stars for letters.
        first = not (bold or thick)
        bold, thick = first and state[DISGUISES] >= 2, first and state[MASKED_WORDS] >= MANY_MASKS
        if not (bold or thick):
            post += 1
            out_posts[post] = count
