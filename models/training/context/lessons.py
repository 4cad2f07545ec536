"""Widens the corpora into a pool of posts for the teachers to label, and copies whose labels follow from those."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

import msgspec
import numpy as np

from models.compiled import Array
from models.corpora.row import Row
from models.corpora.written import identities
from models.text.disguises import DISGUISES

LONGEST = 380  # characters: about one window
MOST_PARTS = 3  # of a long text
VARIED_SHARE, JOINED_SHARE, DISGUISED_SHARE = 1.3, 0.12, 0.12  # copies for each row

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
_PERSON = re.compile(r"\b(?:(i am|i'm|you are|you're|he is|he's|she is|she's|they are|they're|it is|it's)"
                     r"|(my|your|his|their)|(me|you|him|them))\b", re.IGNORECASE)  # fmt: skip
_PERSONS = (
    ("I'm", "you're", "you are", "he is", "she's", "they are", "it's", "this is", "you're not", "they aren't"),
    ("my", "your", "his", "her", "their", "the"),
    ("me", "you", "him", "her", "them", "it"),
)
_ADJECTIVES = sorted({identity.adjective for identity in identities()})
_PLURALS = sorted({identity.plural for identity in identities()})
_IDENTITY = re.compile(rf"\b(?:({'|'.join(_PLURALS)})|{'|'.join(reversed(_ADJECTIVES))})\b", re.IGNORECASE)


def drawn(rows: Sequence[Row], count: int, seed: int) -> list[Row]:
    """About `count` rows, some of them twice. The draw favours attacks, trusted labels and small corpora."""
    sizes = Counter(row.corpus for row in rows)

    def worth(row: Row) -> float:
        label = 0.2 if row.attack is None else row.weight * (1 + row.attack)
        return max(label, 0.5 * bool(row.emotion)) / sizes[row.corpus] ** 0.3 / (1 + (len(row.text) > LONGEST))

    shares = np.array([worth(row) for row in rows])
    times = (count * shares / shares.sum()).clip(max=2) + np.random.default_rng(seed).random(len(rows))
    # A heavy row is now drawn more often, and must not count more each time too.
    return [
        msgspec.structs.replace(row, weight=1.0) if row.weight > 1 else row
        for row, n in zip(rows, times.astype(int), strict=True)
        for _ in range(n)
    ]


def lessons(rows: Sequence[Row], seed: int) -> list[Row]:
    """The rows, cut to about a window each, and then unlabelled variations on them."""
    chance = Random(seed)
    parts = list({part.text: part for row in rows for part in _parts(row)}.values())
    # Variations teach most near the border between attack and harmless, which everyday posts seldom come close to.
    odds = [1.0 if row.attack or row.weight >= 0.7 else 0.25 for row in parts]
    count = int(VARIED_SHARE * len(parts))
    sources, others = chance.choices(parts, odds, k=count), chance.choices(parts, odds, k=count)
    varied = dict.fromkeys(_vary(row.text, other.text, chance) for row, other in zip(sources, others, strict=True))
    known = {row.text for row in parts}
    return parts + [Row(text[:LONGEST]) for text in varied if text.strip() and text not in known]


def copies(texts: Sequence[str], attack: Array, seed: int) -> tuple[list[str], list[int]]:
    """Buried and disguised texts, and for each the lesson whose labels it keeps. `attack` is NaN where unknown."""
    chance = Random(seed)
    short = [number for number, text in enumerate(texts) if len(text) < LONGEST // 2 and not np.isnan(attack[number])]
    calm = [number for number in short if attack[number] < 0.1] or short
    made, sources = [], []
    for source in chance.choices(short, k=int(JOINED_SHARE * len(texts))):
        joined, room = [source], LONGEST * chance.uniform(0.5, 1) - len(texts[source])
        while (room := room - len(texts[filler := chance.choice(calm)]) - 1) > 0:
            joined.insert(chance.randint(0, len(joined)), filler)
        made.append(chance.choice((" ", ". ")).join(texts[number] for number in joined))
        sources.append(joined[np.argmax(attack[joined])])
    disguises = list(DISGUISES.values())
    for source in chance.choices(range(len(texts)), k=int(DISGUISED_SHARE * len(texts))):
        made.append(chance.choice(disguises)(texts[source], chance))
        sources.append(source)
    return made, sources


def _parts(row: Row) -> list[Row]:
    if len(row.text) <= LONGEST:
        return [row]
    # Nobody knows which part of a long attack earned its label, but every part of a harmless text is harmless.
    attack = 0.0 if row.attack == 0 else None
    parts = textwrap.wrap(row.text[: LONGEST * MOST_PARTS], LONGEST)[:MOST_PARTS]
    return [Row(part, attack, row.weight, row.doubtful, corpus=row.corpus) for part in parts]


def _vary(text: str, other: str, chance: Random) -> str:
    if _IDENTITY.search(text) and chance.random() < 0.5:
        return _IDENTITY.sub(lambda found: chance.choice(_PLURALS if found[1] else _ADJECTIVES), text)
    return chance.choice(_VARIATIONS)(text, other, chance)


def _change_person(text: str, _other: str, chance: Random) -> str:
    return _PERSON.sub(lambda found: chance.choice(_PERSONS[(found.lastindex or 1) - 1]), text)


def _one_sentence(text: str, _other: str, chance: Random) -> str:
    return chance.choice(_SENTENCE_END.split(text))


def _stretch_of_words(text: str, _other: str, chance: Random) -> str:
    words = text.split()
    start = chance.randint(0, max(len(words) - 3, 0))
    return " ".join(words[start : start + chance.randint(3, 16)])


def _swap_words(text: str, other: str, chance: Random) -> str:
    spare = [*other.split(), "", ""]
    return " ".join(chance.choice(spare) if chance.random() < 0.2 else word for word in text.split())


def _splice(text: str, other: str, chance: Random) -> str:
    head, tail = text.split(), other.split()
    return " ".join(head[: chance.randint(1, 14)] + tail[-chance.randint(1, 14) :])


_VARIATIONS: tuple[Callable[[str, str, Random], str], ...] = (
    _change_person,
    _one_sentence,
    _stretch_of_words,
    _swap_words,
    _splice,
)
