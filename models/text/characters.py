"""What each character reads as, once case, accents, width and look-alike shapes are put aside."""

import re
import unicodedata

import numpy as np

from models.compiled import Array

INVISIBLE, SPACE, MARK, ALPHANUMERIC = 1, 2, 3, 4  # a mark is punctuation, a symbol or an emoji
SECOND_SHIFT, KIND_SHIFT = 21, 28

# By code point: its kind, a second ASCII letter if it is a ligature, and its plain form. Working all of them
# out would take a second, so an entry is 0 until its character is first met.
READINGS = np.zeros(0x110000, np.uint32)

_LOOK_ALIKES = {
    "a": "аАαΑɑᎪ", "b": "ВвЬьβΒᏴ", "c": "сСϲϹςᏟ¢", "d": "ԁδᎠ", "e": "еЕєЄεΕҽᎬ€", "f": "ϜϝҒғ", "g": "ԌԍցᏀ",
    "h": "һҺНнΗհᎻ", "i": "іІιΙӀɩ", "j": "јЈϳᎫ", "k": "кКκΚᏦ", "l": "ӏᏞ", "m": "мМΜᎷ", "n": "пηπΝոռղ",
    "o": "оОοΟσօՕ", "p": "рРρΡᏢ", "q": "ԛԚզ", "r": "гᏒ", "s": "ѕЅՏᏚ", "t": "тТτΤᎢ", "u": "цυμսՍ", "v": "νѵѴᏙ",
    "w": "ԝԜшѡωաᎳ", "x": "хХχΧ", "y": "уУүҮγΥ", "z": "ΖᏃ", "ae": "æÆ", "oe": "œŒ", "ss": "ßẞ",
    "'": "‘’ʼ`´", '"': "“”„", "-": "‐‑–—", ".": "…。", "*": "∗⁎•●✱", " ": "\u2800",
}  # fmt: skip
_PLAIN = {shape: plain for plain, shapes in _LOOK_ALIKES.items() for shape in shapes}
_BLANK = "\u115f\u1160\u3164\uffa0🏻🏼🏽🏾🏿"  # Hangul fillers and skin tones
# Small capitals, boxed and struck-through letters have no decomposition, but their names give them away.
_LATIN_NAME = re.compile(r"LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL |DOTLESS |SCRIPT )?([A-Z])(?: WITH .*)?$")


def meet(codes: Array) -> None:
    """Fill in READINGS for those of these code points that are new."""
    for code in np.unique(codes[READINGS[codes] == 0]).tolist():
        plain = _plain(chr(code))
        second = ord(plain[1]) if len(plain) == 2 else 0
        READINGS[code] = _kind(plain[0]) << KIND_SHIFT | second << SECOND_SHIFT | ord(plain[0])


def _plain(character: str) -> str:
    if character.isspace() and not character.isascii():
        return " "
    if character in _PLAIN:
        return _PLAIN[character]
    bare = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    if len(bare) == 2 and bare.isascii() and bare.isalpha() and character.isalpha():
        return bare.lower()
    if len(bare) != 1:
        bare = character
    if named := _LATIN_NAME.search(unicodedata.name(bare, "")):
        return named[1].lower()
    return _PLAIN.get(bare) or _PLAIN.get(lower := bare.lower()[0], lower)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace():
        return SPACE
    if category in ("Cc", "Cf", "Cs", "Mn", "Me") or character in _BLANK:
        return INVISIBLE
    return ALPHANUMERIC if character.isalnum() or category == "Mc" else MARK
