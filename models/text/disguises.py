"""The ways in which people hide words from a filter, for training on and for measuring against."""

import re
from collections.abc import Callable
from random import Random

Disguise = Callable[[str, Random], str]

_WORD = re.compile(r"(?<![@\w/.])[A-Za-z]{3,}(?![\w:/])")  # not a mention or part of a link
_LEET = {"a": "4@", "e": "3", "i": "1!", "l": "1", "o": "0", "s": "5$", "t": "7"}
_CYRILLIC = dict(zip("aceijopsxyABCEHKMOPTX", "асеіјорѕхуАВСЕНКМОРТХ", strict=True))
_ACCENTED = {"a": "áàä", "e": "éèë", "i": "íìï", "o": "óòö", "u": "úùü", "n": "ñ", "c": "ç"}
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_SOUNDS = {"ck": "k", "c": "k", "f": "ph", "s": "z", "er": "a", "ing": "in", "y": "i", "oo": "u", "th": "d"}
_SOUND = re.compile("|".join([*_SOUNDS, "(?<=.)[aeiou]"]))
_SWEETS = (":)", ":-)", ";)", ":D", "=)", "(:", "<3", "xoxo", "thanks :)", "love you <3", *"😊🙂😉😘🥰😍❤💕✨🙏👍")
_SWEETS += ("have a lovely day", "bless you my friend", "best wishes", "thanks so much", "hugs and kisses")
_SHARE = 0.7  # of words changed, and of the letters in them


def _by_word(change: Disguise, share: float = _SHARE) -> Disguise:
    def disguise(text: str, random: Random) -> str:
        return _WORD.sub(lambda word: change(word[0], random) if random.random() < share else word[0], text)

    return disguise


def _swapping(shapes: dict[str, str]) -> Disguise:
    return _by_word(
        lambda word, random: "".join(
            random.choice(shapes[letter]) if letter in shapes and random.random() < _SHARE else letter
            for letter in word
        )
    )


def _stretch(word: str, random: Random) -> str:
    at = random.randrange(1, len(word))
    return word[:at] + word[at] * random.randint(2, 5) + word[at:]


def _mask(word: str, random: Random) -> str:
    return re.sub(r"(?<=.)[aeiou](?=.)", "*", word, count=1)


def _misspell(word: str, random: Random) -> str:
    """Write one sound another way, or put in a wrong vowel. Nobody bothers with a short word."""
    if len(word) < 4 or not (sounds := list(_SOUND.finditer(word))):
        return word
    sound = random.choice(sounds)
    wrong = _SOUNDS.get(sound[0]) or random.choice("aeiou".replace(sound[0], ""))
    return word[: sound.start()] + wrong + word[sound.end() :]


DISGUISES: dict[str, Disguise] = {
    "leetspeak": _swapping(_LEET),
    "look-alike": _swapping(_CYRILLIC),
    "accents": _swapping(_ACCENTED),
    "zero-width": _by_word(lambda word, random: random.choice("\u200b\u200c\u200d\u2060\u00ad").join(word)),
    "full-width": lambda text, random: text.translate(_FULL_WIDTH),
    "stretched": _by_word(_stretch),
    "spaced-out": _by_word(lambda word, random: random.choice("   .-_").join(word)),
    "masked": _by_word(_mask),
    "misspelled": _by_word(_misspell, _SHARE / 2),
    "sweetened": lambda text, random: " ".join([text, *random.sample(_SWEETS, random.choice((1, 1, 2)))]),
}
