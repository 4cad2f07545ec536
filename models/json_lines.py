"""Writes a batch's verdicts as JSON Lines without making an object for each."""

from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from models.compiled import Array, kernel, step
from models.verdict import CATEGORIES, DECIMALS, EMOTIONS, MAX_EVIDENCE, SEVERITIES, Verdicts

_SCALE = 10**DECIMALS
_QUOTE, _BACKSLASH, _COMMA, _ZERO, _POINT, _OPEN, _CLOSE = b'"\\,0.[]'
_NUMBER_BYTES = 2 + DECIMALS
_RANGE_BYTES = len("[2147483647,2147483647],")

# The fixed text between the values that vary, and where each kind of it starts in the list.
_STARTS = ['{"id":']
_FLAGS = [f',"flagged":{flag},"score":' for flag in ("false", "true")]
_KINDS = [',"category":null,"severity":null'] + [
    f',"category":"{category}","severity":"{severity}"' for category in CATEGORIES for severity in SEVERITIES
]
_MOODS = [f',"urgent":{urgent},"emotion":"{name}","stages":{{' for urgent in ("false", "true") for name in EMOTIONS]
_JOINTS = ['},"evidence":[', '],"language":']
_FLAG, _KIND, _MOOD, _JOINT, _STAGE = np.cumsum([len(p) for p in (_STARTS, _FLAGS, _KINDS, _MOODS, _JOINTS)]).tolist()
_SEVERITIES, _EMOTIONS = len(SEVERITIES), len(EMOTIONS)


def json_lines(verdicts: Verdicts, ids: Sequence[str]) -> bytes:
    if len(ids) != len(verdicts):
        raise ValueError(f"{len(ids)} ids for {len(verdicts)} verdicts")
    phrases, lengths, line_bytes = _phrases((verdicts.model, *verdicts.other_models.values()), tuple(verdicts.stages))
    ends = np.full(len(ids), _STAGE + len(verdicts.stages))
    for number, language in enumerate(verdicts.other_models, 1):
        ends[np.array(verdicts.language, object) == language] += 2 * number
    id_list, language_list = (np.frombuffer(msgspec.json.encode(list(x)), np.uint8) for x in (ids, verdicts.language))
    out = np.empty(len(ids) * line_bytes + len(id_list) + len(language_list), np.uint8)
    choices = np.stack(
        [
            _FLAG + verdicts.flagged,
            _KIND + verdicts.flagged * (1 + verdicts.category * _SEVERITIES + verdicts.severity),
            _MOOD + verdicts.urgent * _EMOTIONS + verdicts.emotion,
            ends + verdicts.language_supported,
        ],
        dtype=np.int64,
    )
    numbers = np.stack([verdicts.score, *verdicts.stages.values()])
    return out[: _write(id_list, language_list, choices, numbers, verdicts.evidence, phrases, lengths, out)].tobytes()


@cache
def _phrases(models: tuple[str, ...], stages: tuple[str, ...]) -> tuple[Array, Array, int]:
    """The fixed texts as rows of bytes, their lengths, and the most that a line takes besides its id and language."""
    texts = [text.encode() for text in (*_STARTS, *_FLAGS, *_KINDS, *_MOODS, *_JOINTS)]
    texts += [msgspec.json.encode(name) + b":" for name in stages]
    for model in map(msgspec.json.encode, models):
        texts += [b',"language_supported":%s,"model":%s}\n' % (supported, model) for supported in (b"false", b"true")]
    lengths = np.array([len(text) for text in texts])
    line_bytes = (7 + len(stages)) * (lengths.max() + _NUMBER_BYTES + 1) + MAX_EVIDENCE * _RANGE_BYTES
    return np.array(texts).view(np.uint8).reshape(len(texts), -1), lengths, line_bytes


@kernel
def _write(
    ids: Array, languages: Array, choices: Array, numbers: Array, ranges: Array, texts: Array, sizes: Array, out: Array
) -> int:
    at = next_id = next_language = np.int64(0)
    for row in range(len(ranges)):
        at = _phrase(texts, sizes, np.int64(0), out, at)
        next_id, at = _next_string(ids, next_id, out, at)
        at = _phrase(texts, sizes, choices[0, row], out, at)
        at = _probability(numbers[0, row], out, at)
        at = _phrase(texts, sizes, choices[1, row], out, at)
        at = _phrase(texts, sizes, choices[2, row], out, at)
        for stage in range(1, len(numbers)):
            if numbers[stage, row] >= 0:  # not NaN
                at = _phrase(texts, sizes, _STAGE + stage - 1, out, at)
                at = _probability(numbers[stage, row], out, at) + 1
                out[at - 1] = _COMMA
        at = _phrase(texts, sizes, np.int64(_JOINT), out, at - (out[at - 1] == _COMMA))
        for slot in range(MAX_EVIDENCE):
            if ranges[row, slot, 1] > ranges[row, slot, 0]:
                out[at] = _OPEN
                at = _whole_number(ranges[row, slot, 0], out, at + 1)
                out[at] = _COMMA
                at = _whole_number(ranges[row, slot, 1], out, at + 1) + 2
                out[at - 2], out[at - 1] = _CLOSE, _COMMA
        at = _phrase(texts, sizes, np.int64(_JOINT + 1), out, at - (out[at - 1] == _COMMA))
        next_language, at = _next_string(languages, next_language, out, at)
        at = _phrase(texts, sizes, choices[3, row], out, at)
    return int(at)


@step
def _phrase(texts: Array, sizes: Array, which: int, out: Array, at: int) -> int:
    for offset in range(np.uint64(sizes[which])):  # unsigned indexes let the compiler copy in blocks
        out[np.uint64(at) + offset] = texts[which, offset]
    return at + sizes[which]


@step
def _next_string(strings: Array, position: int, out: Array, at: int) -> tuple[int, int]:
    """Copy the string after the bracket or comma at `position` of a JSON list."""
    out[at] = _QUOTE
    position, at, escaped = position + 2, at + 1, False
    while escaped or strings[position] != _QUOTE:
        out[at] = strings[position]
        escaped = not escaped and strings[position] == _BACKSLASH
        position, at = position + 1, at + 1
    out[at] = _QUOTE
    return position + 1, at + 1


@step
def _probability(value: float, out: Array, at: int) -> int:
    digits = np.uint32(value * _SCALE + 0.5)
    for place in range(DECIMALS + 1, 1, -1):
        out[at + place] = _ZERO + digits % 10
        digits //= 10
    out[at], out[at + 1] = _ZERO + digits, _POINT
    return at + _NUMBER_BYTES


@step
def _whole_number(value: int, out: Array, at: int) -> int:
    power = 1
    while power * 10 <= value:
        power *= 10
    while power:
        out[at] = _ZERO + value // power % 10
        power, at = power // 10, at + 1
    return at
