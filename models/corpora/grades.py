"""Model-labelled grades and aims for the corpora's doubtful posts. `docs/training.md` gives both scales.

Each file holds a fingerprint and a label on each line, and no text.
"""

from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path

from models.corpora.reading import lines

CHANCES = (0.02, 0.12, 0.45, 0.8, 0.97)  # of an attack, by grade
BORDERLINE, GRAVEST = 2, 4


def fingerprint(twin_key: str) -> str:
    return blake2b(twin_key.encode(), digest_size=5).hexdigest()


def read_grades() -> dict[str, int]:
    return {mark: int(grade) for mark, grade in _labels("grades.txt")}


def read_aims() -> dict[str, bool]:
    """Whether each post is aimed at public life."""
    return {mark: aim == "F" for mark, aim in _labels("aims.txt")}


def _labels(name: str) -> Iterator[list[str]]:
    return map(str.split, lines(Path(__file__).with_name(name)))
