"""Swaps the politicians and sides in a text. The corpora insult some far more than others, and no model should care."""

import re
from random import Random

_KINDS = (
    ("trump", "obama", "biden", "hillary", "clinton", "romney", "pelosi", "kavanaugh"),
    ("liberals", "conservatives", "democrats", "republicans", "leftists", "rightwingers", "dems", "tories"),
    ("liberal", "conservative", "democrat", "republican", "leftist", "maga", "antifa", "gop"),
)
POLITICS = re.compile("|".join(rf"\b({'|'.join(kind)})\b" for kind in _KINDS), re.IGNORECASE)


def swap_politics(text: str, chance: Random) -> str:
    return POLITICS.sub(lambda found: chance.choice(_KINDS[(found.lastindex or 1) - 1]), text)
