"""The Indonesian corpora, mapped onto the product's policy."""

import re
from collections.abc import Iterator
from pathlib import Path

from models.corpora.reading import lines, table, unescape
from models.corpora.row import Row

_ESCAPED_BYTES = re.compile(r"(?:\\x[0-9a-f]{2})+")
_HANDLE, _LINK = re.compile(r"\[USERNAME]|@?\bUSER\b"), re.compile(r"\[URL]|\bURL\b")
_CATEGORIES = {"HS_Religion": "religion", "HS_Race": "ethnicity", "HS_Gender": "gender", "HS": "other"}
_SEVERITIES = {"HS_Weak": "low", "HS_Moderate": "middle", "HS_Strong": "high"}
_QUARTERS = {
    "happy": "happy-active",
    "love": "happy-inactive",
    "anger": "unhappy-active",
    "fear": "unhappy-active",
    "sadness": "unhappy-inactive",
}


def as_written(text: str) -> str:
    """Many tweets were stored as Python's repr of their bytes. Its marks tell which crawl found them, so they go."""
    text = _ESCAPED_BYTES.sub(lambda found: bytes.fromhex(found[0].replace("\\x", "")).decode(errors="ignore"), text)
    return _LINK.sub("http://link", _HANDLE.sub("@user", unescape(text))).strip("'\" ")


def hate_and_abuse(path: Path) -> Iterator[Row]:
    for post in table(path):
        row = Row(as_written(post["Tweet"]), float(post["HS"]))
        if row.attack:
            row.category = next(name for column, name in _CATEGORIES.items() if post[column] == "1")
            row.severity = next((name for column, name in _SEVERITIES.items() if post[column] == "1"), None)
        elif post["Abusive"] == "1":  # coarse and not hateful, which is mostly swearing at nobody
            row.attack, row.weight, row.doubtful = 0.3, 0.5, True
        yield row


def bullying(path: Path) -> Iterator[Row]:
    return (Row(post["comment"], float(post["sentiment"] == "-1")) for post in table(path))


def emotion(path: Path) -> Iterator[Row]:
    for post in table(path):
        row = Row(as_written(post["tweet"]), emotion=_QUARTERS[post["label"]])
        if post["label"] != "anger":
            row.attack, row.weight = 0.0, 0.5
        yield row


def unlabelled(folder: Path, kind: str) -> Iterator[str]:
    """`kind` is "tweets" or "news"."""
    return (line for path in sorted(folder.glob(f"{kind}_*.txt")) for line in lines(path) if line.strip())


def written() -> Iterator[Row]:
    """The few cases that ship with the package. No corpus marks threats, so these alone teach urgency."""
    kind = ""
    for line in lines(Path(__file__).with_name("cases.txt"))[1:]:
        if line.startswith("["):
            kind = line
        else:
            yield Row(line, float(kind != "[harmless]"), weight=3.0, urgent=kind == "[urgent]")
