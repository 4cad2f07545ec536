"""Model-labelled grades for the corpora's doubtful posts, all by one policy. `docs/training.md` gives the scale.

The file holds a fingerprint and a grade on each line, and no text.
"""

from hashlib import blake2b
from pathlib import Path

from models.corpora.reading import lines

CHANCES = (0.02, 0.12, 0.45, 0.8, 0.97)  # of an attack, by grade
BORDERLINE = 2


def fingerprint(twin_key: str) -> str:
    return blake2b(twin_key.encode(), digest_size=5).hexdigest()


def read_grades() -> dict[str, int]:
    return {mark: int(grade) for mark, grade in map(str.split, lines(Path(__file__).with_suffix(".txt")))}
