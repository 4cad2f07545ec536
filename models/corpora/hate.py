"""Corpora of hate speech and sexism. Their 0 only means "not hate", so it is a doubtful sign of harmlessness."""

import ast
from collections.abc import Iterator
from pathlib import Path

from models.corpora.reading import lines, table, unescape
from models.corpora.row import Corpus, Row

# Hatemoji's target codes, by their first three letters.
TARGETS = {
    "ethnicity": ("bla", "asi", "ara", "imm", "tra", "ref", "his", "ind", "mix", "non", "for"),
    "gender": ("wom", "gay", "lgb", "bis", "gen"),
    "religion": ("mus", "jew"),
    "age": ("old",),
}


def _row(text: str, hateful: bool, trust_in_zero: float, trust_in_one: float = 1.0, test: bool = False) -> Row:
    weight = trust_in_one if hateful else trust_in_zero
    return Row(unescape(text), float(hateful), weight, doubtful=weight < 1, hate=hateful, test=test)


def dynahate(path: Path) -> Iterator[Row]:
    for post in table(path):
        yield _row(post["text"], post["label"] == "1", 0.9, trust_in_one=0.65, test=post["split"] == "test")


def measuring_hate_speech(path: Path) -> Iterator[Row]:
    for post in table(path):
        yield _row(post["text"], post["label"] == "1", 0.3, trust_in_one=0.6)


def founta(path: Path) -> Iterator[Row]:
    for post in table(path):
        yield _row(post["text"], post["label"] == "1", 0.1, trust_in_one=0.5)


def tweeteval_hate(folder: Path) -> Iterator[Row]:
    for split in ("train", "val", "test"):
        for text, label in zip(lines(folder / f"{split}_text.txt"), lines(folder / f"{split}_labels.txt"), strict=True):
            yield _row(text, label == "1", 0.1, trust_in_one=0.7, test=split == "test")


def edos(path: Path) -> Iterator[Row]:
    for post in table(path):
        row = _row(post["text"], post["label_sexist"] == "sexist", 0.1, trust_in_one=0.7, test=post["split"] == "test")
        if row.hate:
            row.category = "gender"
            row.urgent = post["label_vector"].startswith("1.")  # threats, and incitement to harm
            row.severity = "high" if row.urgent else None
        else:
            row.hate = None  # not sexist, but perhaps racist
        yield row


def hatemoji(folder: Path) -> Iterator[Row]:
    for split in ("train", "validation", "test"):
        for post in table(folder / f"build_{split}.csv"):
            row = _row(post["text"], post["label_gold"] == "1", 0.7, test=split == "test")
            row.group = str(min(int(post["entry_id"]), int(post["matched_id"])))
            if row.hate:
                row.urgent = post["type"] == "threateninglanguage"
                row.category = _category(ast.literal_eval(post["target"])[0])
            yield row


def _category(target: str) -> str:
    if target.startswith("trans"):
        return "gender"
    return next((name for name, codes in TARGETS.items() if target.startswith(codes)), "other")


CORPORA = (
    Corpus("dynahate", "abuse/dynahate/dyn21_en.csv", "Vidgen et al. 2021", "not stated", dynahate, tricky=True),
    Corpus(
        "measuring-hate-speech",
        "abuse/measuring-hate-speech/ken20_en.csv",
        "Kennedy et al. 2020",
        "not stated",
        measuring_hate_speech,
    ),
    Corpus("founta-hate-only", "abuse/founta-hate-only/fou18_en.csv", "Founta et al. 2018", "not stated", founta),
    Corpus(
        "tweeteval-hate",
        "abuse/tweeteval-hate",
        "Basile et al. 2019; Barbieri et al. 2020",
        "defers to its source",
        tweeteval_hate,
    ),
    Corpus("edos", "abuse/edos/edos_labelled_aggregated.csv", "Kirk, Yin, Vidgen and Röttger 2023", "CC0", edos),
    Corpus("hatemoji", "abuse/hatemoji", "Kirk et al. 2021", "CC BY 4.0", hatemoji, tricky=True),
)
