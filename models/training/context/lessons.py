"""Widens the corpora into a pool of posts for the teachers to label, and copies whose labels follow from those."""

import re
import textwrap
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

import numpy as np

from models.compiled import Array
from models.corpora.row import Row
from models.corpora.written import identities
from models.text.disguises import DISGUISES
from models.training.politics import POLITICS, swap_politics

LONGEST = 380  # characters: about one window
MOST_PARTS = 3  # of a long text
DISGUISED_SHARE, SWAPPED_SHARE, SWEETENED_SHARE = 0.1, 0.03, 0.06  # copies for each row
_PAIRED_SHARE = 0.3  # of buried copies
# Folding undoes the other disguises exactly. It has to guess at these, and at "wh*re" only the context can tell.
_DISGUISE_ODDS = {"masked": 5, "leetspeak": 1, "stretched": 1, "spaced-out": 1, "misspelled": 4}

_CALM, _HOSTILE = 0.1, 0.4  # chances of attack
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


def lessons(rows: Sequence[Row], variations: float, seed: int) -> list[Row]:
    """The rows, cut to about a window each, and then unlabelled variations on them."""
    chance = Random(seed)
    parts = list({part.text: part for row in rows for part in _parts(row)}.values())
    # Variations teach most near the border between attack and harmless, which everyday posts seldom come close to.
    odds = [1.0 if row.attack or row.grade or row.weight >= 0.7 else 0.25 for row in parts]
    count = int(variations * len(parts))
    sources, others = chance.choices(parts, odds, k=count), chance.choices(parts, odds, k=count)
    varied = dict.fromkeys(_vary(row.text, other.text, chance) for row, other in zip(sources, others, strict=True))
    known = {row.text for row in parts}
    return parts + [Row(text[:LONGEST]) for text in varied if text.strip() and text not in known]


def copies(texts: Sequence[str], attack: Array, buried_share: float, seed: int) -> tuple[list[str], list[int]]:
    """Texts buried, disguised, or with groups or parties swapped, and for each the lesson whose labels it keeps."""
    chance = Random(seed)
    fitting = [number for number, text in enumerate(texts) if len(text) < 0.7 * LONGEST]
    calm = [number for number in fitting if attack[number] < _CALM] or fitting
    fillers = [number for number in calm if len(texts[number]) < 0.3 * LONGEST] or calm
    made, sources = [], []
    odds = (0.15 + attack[fitting].clip(max=0.5)).tolist()  # most posts are calm, and burying those teaches least
    buried = chance.choices(fitting, odds, k=int(buried_share * len(texts)))
    for source, other in zip(buried, reversed(buried), strict=True):
        # Two doubtful posts in one window are no worse than the worse of them.
        joined = [source, other] if chance.random() < _PAIRED_SHARE else [source]
        room = (LONGEST - sum(len(texts[number]) for number in joined)) * chance.uniform(0.1, 1)
        while room > 0:
            joined.insert(chance.randint(0, len(joined)), filler := chance.choice(fillers))
            room -= len(texts[filler]) + 1
        made.append(chance.choice((" ", " ", ". ", ", ")).join(texts[number] for number in joined))
        sources.append(joined[np.argmax(attack[joined])])
    disguises = [DISGUISES[name] for name, times in _DISGUISE_ODDS.items() for _ in range(times)]
    for source in chance.choices(range(len(texts)), k=int(DISGUISED_SHARE * len(texts))):
        made.append(chance.choice(disguises)(texts[source], chance))
        sources.append(source)
    # Only hostile texts are sweetened, since on any other a smiley changes the emotion.
    hostile = [number for number in fitting if attack[number] > _HOSTILE]
    for source in chance.sample(hostile, min(int(SWEETENED_SHARE * len(texts)), len(hostile))):
        made.append(DISGUISES["sweetened"](texts[source], chance))
        sources.append(source)
    # What is harmless of one group is harmless of another. The same is not true of attacks.
    chance.shuffle(calm)
    mentions = (number for number in calm if _IDENTITY.search(texts[number]))
    for source in islice(mentions, int(SWAPPED_SHARE * len(texts))):
        made.append(_swap_identities(texts[source], chance))
        sources.append(source)
    political = [number for number in fitting if POLITICS.search(texts[number])]
    for source in chance.sample(political, min(int(SWAPPED_SHARE * len(texts)), len(political))):
        made.append(swap_politics(texts[source], chance))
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
    if chance.random() < 0.5 and _IDENTITY.search(text):
        return _swap_identities(text, chance)
    return chance.choice(_VARIATIONS)(text, other, chance)


def _swap_identities(text: str, chance: Random) -> str:
    return _IDENTITY.sub(lambda found: chance.choice(_PLURALS if found[1] else _ADJECTIVES), text)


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
