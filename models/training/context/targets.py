"""What a network is asked to learn: a probability for each column, and a weight for each head."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from models.compiled import Array
from models.corpora.catalogue import CORPORA
from models.corpora.grades import CHANCES
from models.corpora.row import Row
from models.corpora.written import WRITTEN
from models.fast.heads import BULLYING, CATEGORY, COLUMNS, EMOTION, PUBLIC, SEVERITY, URGENT
from models.training.context.priors import lifted
from models.verdict import CATEGORIES, EMOTIONS, SEVERITIES

# Never served: it lets a corpus say "not hate" without saying "harmless". It takes a column that only n-grams need.
HATE = PUBLIC
YES_OR_NO = [BULLYING, URGENT, HATE]
CHOICES = {"emotion": (EMOTION, EMOTIONS), "category": (CATEGORY, CATEGORIES), "severity": (SEVERITY, SEVERITIES)}
TRUSTED = 0.5  # a label of less weight is little more than a hint
_GOLD_SHARE = 0.25  # of a student's target, where the row has a trusted label
_WRITTEN_SHARE = 0.85  # the same for the written cases, which exist because models get them wrong
_GRADED_SHARE = 0.7  # the same where the row has a grade
_MORE_GOLD = 1 / 3  # of the rest, which makes a half


class Targets(NamedTuple):
    chances: Array  # float32 (rows, COLUMNS)
    weights: Array  # the same shape; equal across the columns of one choice

    def pick(self, rows: Array) -> Targets:
        return Targets(self.chances[rows], self.weights[rows])


def annotated(rows: Sequence[Row], opinion: Array, lift: Array) -> Targets:
    """The corpora's labels, with `opinion`, a second chance of an attack, mixed in as far as a label is weak."""
    chances, weights = np.zeros((2, len(rows), COLUMNS), np.float32)
    attack, _ = _attack_labels(rows)
    mixed = lifted(opinion + np.array([_say(row) for row in rows]) * (attack - opinion), lift)
    chances[:, BULLYING] = towards_grades(mixed, rows)
    weights[:, BULLYING] = 1
    chances[:, URGENT] = [bool(row.urgent) for row in rows]
    # Few posts are urgent, so one of unknown urgency is a faint example of the other kind.
    weights[:, URGENT] = np.where([row.urgent is None for row in rows], 0.1, 1)
    chances[:, HATE] = [bool(row.hate) for row in rows]
    weights[:, HATE] = [0.4 * (row.hate is not None) for row in rows]
    for name, (columns, classes) in CHOICES.items():
        labels = np.array([getattr(row, name) or "" for row in rows])
        chances[:, columns] = labels[:, None] == np.array(classes)
        weights[:, columns] = 0.4 * (labels != "")[:, None]
    return Targets(chances, weights)


def taught(rows: Sequence[Row], logits: Array) -> Targets:
    """The teachers' opinion, drawn a little towards trusted labels and far towards grades, for a student."""
    chances = expit(logits).astype(np.float32)
    for columns, _ in CHOICES.values():
        chances[:, columns] = softmax(logits[:, columns], axis=1)
    shares = np.where([row.corpus in WRITTEN for row in rows], _WRITTEN_SHARE, _GOLD_SHARE)
    chances[:, BULLYING] = towards_grades(_towards_labels(chances[:, BULLYING], rows, shares), rows)
    urgent = np.array([row.urgent for row in rows], float)
    chances[:, URGENT] += shares * np.nan_to_num(urgent - chances[:, URGENT])
    weights = np.ones_like(chances)
    weights[:, HATE], weights[:, EMOTION] = 0.2, 0.3
    weights[:, CATEGORY] = weights[:, SEVERITY] = 0.2 * chances[:, [BULLYING]] + 0.01  # shown only for attacks
    return Targets(chances, weights)


def relabelled(lessons: Sequence[Row], targets: Targets, rows: Sequence[Row]) -> list[Row]:
    """For the fast heads: the lessons with a student's targets as labels, and the other rows as they are.

    They keep closer to the annotators than the gate does, so that their mistakes differ from the networks'.
    """
    chances = targets.chances
    attacks = _towards_labels(chances[:, BULLYING], lessons, _MORE_GOLD)
    categories, severities = chances[:, CATEGORY].argmax(axis=1), chances[:, SEVERITY].argmax(axis=1)
    columns = attacks.tolist(), chances[:, URGENT].tolist(), categories, severities
    known = {row.text for row in lessons}
    return [
        Row(
            row.text,
            attack,
            weight=0.5 if row.attack is None else 1.0,
            urgent=urgent,
            category=CATEGORIES[category] if attack > 0.5 else None,
            severity=SEVERITIES[severity] if attack > 0.5 else None,
            emotion=row.emotion,
            corpus=row.corpus,
            public=row.public,
        )
        for row, attack, urgent, category, severity in zip(lessons, *columns, strict=True)
    ] + [row for row in rows if row.text not in known]


def towards_grades(chances: Array, rows: Sequence[Row]) -> Array:
    """Annotators who were asked the right question have as much say as the grade."""
    grades = np.array([np.nan if row.grade is None else CHANCES[row.grade] for row in rows])
    attack, trust = _attack_labels(rows)
    asked = (trust >= TRUSTED) & [not row.doubtful for row in rows]
    return chances + _GRADED_SHARE * np.nan_to_num(np.where(asked, (grades + attack) / 2, grades) - chances)


def _say(row: Row) -> float:
    """The share of a row's target that its own label decides."""
    if row.attack is None:
        return 0.0
    if CORPORA[row.corpus].tricky:
        return 0.7 if row.doubtful else 0.92
    return min(row.weight / (row.weight + 0.5), 0.75)


def _towards_labels(chances: Array, rows: Sequence[Row], share: float | Array) -> Array:
    attack, trust = _attack_labels(rows)
    return chances + share * (trust >= TRUSTED) * (attack - chances)


def _attack_labels(rows: Sequence[Row]) -> tuple[Array, Array]:
    attack = np.array([row.attack or 0.0 for row in rows])
    return attack, np.array([0.0 if row.attack is None else row.weight for row in rows])
