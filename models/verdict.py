"""What the models say about a post, and about a batch of posts."""

from collections.abc import Sequence
from itertools import chain
from math import isnan
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:  # the queue's commands read verdicts, and should not wait for NumPy
    from numpy.typing import NDArray

EMOTIONS = ("happy-active", "happy-inactive", "unhappy-active", "unhappy-inactive", "neutral")
CATEGORIES = ("age", "ethnicity", "gender", "religion", "other")
SEVERITIES = ("low", "middle", "high")
DECIMALS = 4  # of every probability in a verdict
MAX_EVIDENCE = 4  # ranges a post


class Verdict(msgspec.Struct, frozen=True, gc=False):
    id: str
    flagged: bool
    score: float
    category: str | None
    severity: str | None
    urgent: bool  # a threat of violence, or an urging to suicide
    emotion: str
    stages: dict[str, float]
    evidence: list[tuple[int, int]]  # character ranges in the post's text
    language: str
    language_supported: bool
    model: str


class Verdicts(msgspec.Struct, frozen=True, eq=False):
    """A batch's verdicts as columns, since most posts are harmless and never need an object."""

    flagged: NDArray[Any]
    score: NDArray[Any]  # float64, rounded to DECIMALS
    category: NDArray[Any]  # uint8 index into CATEGORIES; means something only where flagged
    severity: NDArray[Any]  # uint8 index into SEVERITIES; means something only where flagged
    urgent: NDArray[Any]
    emotion: NDArray[Any]  # uint8 index into EMOTIONS
    stages: dict[str, NDArray[Any]]  # like `score`; NaN where a stage did not read the post
    evidence: NDArray[Any]  # int32 (posts, MAX_EVIDENCE, 2); unused ranges are empty
    language: list[str]
    language_supported: NDArray[Any]
    model: str
    other_models: dict[str, str] = {}  # by language, where another model scored that language's posts

    def __len__(self) -> int:
        return len(self.score)

    def __getitem__(self, rows: slice) -> Verdicts:
        fields = (name for name in self.__struct_fields__ if name not in ("stages", "model", "other_models"))
        columns = {name: getattr(self, name)[rows] for name in fields}
        return msgspec.structs.replace(self, **columns, stages={name: s[rows] for name, s in self.stages.items()})

    @staticmethod
    def join(parts: Sequence[Verdicts]) -> Verdicts:
        """One model's verdicts on several batches, end to end."""
        import numpy as np

        first = parts[0]
        if len(parts) == 1:
            return first
        arrays = (name for name in first.__struct_fields__ if isinstance(getattr(first, name), np.ndarray))
        return msgspec.structs.replace(
            first,
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in arrays},
            stages={name: np.concatenate([part.stages[name] for part in parts]) for name in first.stages},
            language=list(chain.from_iterable(part.language for part in parts)),
        )

    def verdict(self, row: int, id: str) -> Verdict:
        flagged = self.flagged.item(row)
        return Verdict(
            id=id,
            flagged=flagged,
            score=self.score.item(row),
            category=CATEGORIES[self.category.item(row)] if flagged else None,
            severity=SEVERITIES[self.severity.item(row)] if flagged else None,
            urgent=self.urgent.item(row),
            emotion=EMOTIONS[self.emotion.item(row)],
            stages={name: value for name, stage in self.stages.items() if not isnan(value := stage.item(row))},
            evidence=[(start, end) for start, end in self.evidence[row].tolist() if end > start],
            language=self.language[row],
            language_supported=self.language_supported.item(row),
            model=self.other_models.get(self.language[row], self.model),
        )

    def json_lines(self, ids: Sequence[str]) -> bytes:
        """Each row's `verdict` as a line of JSON."""
        from models.json_lines import json_lines

        return json_lines(self, ids)
