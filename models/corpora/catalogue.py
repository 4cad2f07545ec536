"""Loads the known corpora, with test rows and their twins kept away from training."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from models.corpora import abuse, emotion, hate, ordinary, written
from models.corpora.grades import BORDERLINE, fingerprint, read_aims, read_grades
from models.corpora.reading import table, unescape
from models.corpora.row import Corpus, Row
from models.errors import ModelError

# When two corpora hold the same text the earlier one keeps it, so those with the better labels come first.
MODULES = (written, abuse, hate, emotion, ordinary)
CORPORA = {corpus.name: corpus for module in MODULES for corpus in module.CORPORA}

NOT_WORDING = re.compile(r"@\w+|https?:\S+|\b(?:url|http|rt)\b|\b[qa]:")
PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~\u00a0-\u00bf\u2000-\u206f]+")


def training_rows(data: Path, exclude: Sequence[Path] = ()) -> list[Row]:
    """Every distinct row that may be trained on. `exclude` names CSV files, or folders of them, to keep out."""
    rows = [row for corpus in CORPORA.values() for row in read_corpus(corpus, data)]
    barred = {twin_key(row.text) for row in rows if row.test}
    barred.update(twin_key(unescape(text)) for text in _excluded_texts(exclude))
    kept: dict[str, Row] = {}
    for row in rows:
        key = twin_key(row.text)
        if key and key not in barred:
            first = kept.setdefault(key, row)
            first.group = first.group or key
            first.emotion = first.emotion or row.emotion
            if first.attack is None and row.attack is not None:
                first.attack, first.weight, first.doubtful = row.attack, row.weight, row.doubtful
    grades, aims = read_grades(), read_aims()
    for key, row in kept.items():
        mark = fingerprint(key)
        row.grade, row.public = grades.get(mark), aims.get(mark)
        if _is_overruled(row):
            row.attack = 1.0
    return list(kept.values())


def read_corpus(corpus: Corpus, data: Path) -> list[Row]:
    """All of one corpus, its test split included."""
    path = data / corpus.path
    try:
        rows = list(corpus.read(path)) if path.exists() else []
    except (OSError, KeyError, ValueError) as error:
        raise ModelError(f"The corpus {corpus.name} at {path} cannot be read ({error}); fetch it again.") from error
    if not rows:
        raise ModelError(f"The corpus {corpus.name} ({corpus.credit}) is missing; put it at {path}.")
    for row in rows:
        row.corpus = corpus.name
        row.group = row.group and f"{corpus.name}/{row.group}"
    return rows


def twin_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation, spacing, handles and links."""
    return PUNCTUATION.sub("", NOT_WORDING.sub("", unicodedata.normalize("NFKC", text).casefold()))


def _is_overruled(row: Row) -> bool:
    """No model's opinion corrects a tricky corpus, so its "not hate" would teach that other abuse is harmless."""
    return (row.grade or 0) > BORDERLINE and row.hate is False and CORPORA[row.corpus].tricky


def _excluded_texts(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        files = sorted(path.glob("*.csv")) if path.is_dir() else [path]
        if not files or not files[0].is_file():
            raise ModelError(f"There is no CSV file at {path}; give --exclude a CSV file, or a folder of them.")
        for file in files:
            for post in table(file):
                if "text" not in post:
                    raise ModelError(f"{file} has no column named text; --exclude needs one.")
                yield post["text"] or ""
