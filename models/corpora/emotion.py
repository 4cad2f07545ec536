"""Emotion corpora, mapped onto the quarters of Russell's circumplex."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from models.corpora.reading import lines, table, unescape
from models.corpora.row import Corpus, Row

# Surprise, curiosity and the like have no fixed valence, so they are left out.
QUARTERS = {
    "happy-active": "joy happiness fun enthusiasm amusement excitement pride admiration",
    "happy-inactive": "relief love trust gratitude caring",
    "unhappy-active": "anger annoyance hate disgust fear worry nervousness",
    "unhappy-inactive": "sadness pessimism boredom empty disappointment grief remorse",
    "neutral": "neutral",
}
QUARTER_OF = {feeling: quarter for quarter, feelings in QUARTERS.items() for feeling in feelings.split()}


def _row(text: str, feelings: Iterable[str], test: bool = False) -> Row:
    quarters = {QUARTER_OF[feeling] for feeling in feelings if feeling in QUARTER_OF}
    if quarters == {"happy-active", "happy-inactive"}:  # joy with love or trust is the calm kind
        quarters = {"happy-inactive"}
    row = Row(unescape(text), emotion=quarters.pop() if len(quarters) == 1 else None, test=test)
    if row.emotion not in (None, "unhappy-active"):  # an angry post may well be an attack; the others seldom are
        row.attack, row.weight, row.doubtful = 0.0, 0.2, True
    return row


def semeval2018(folder: Path) -> Iterator[Row]:
    for split in ("train", "dev", "test-gold"):
        for post in table(folder / f"{split}.tsv", "\t", quoted=False):
            yield _row(post["Tweet"], (name for name, value in post.items() if value == "1"), split == "test-gold")


def tec(path: Path) -> Iterator[Row]:
    for line in lines(path):
        text, feeling = line.partition("\t")[2].rsplit("::", 1)
        yield _row(text, [feeling.strip()])


def goemotions(folder: Path) -> Iterator[Row]:
    names = lines(folder / "emotions.txt")
    for split in ("train", "dev", "test"):
        for line in lines(folder / f"{split}.tsv"):
            text, numbers, _ = line.split("\t")
            yield _row(text, (names[int(number)] for number in numbers.split(",")), split == "test")


def crowdflower(path: Path) -> Iterator[Row]:
    for post in table(path):
        # Its annotators used "worry" for any unhappy tweet, sad or anxious.
        yield _row(post["content"], {post["sentiment"]} - {"worry"})


CORPORA = (
    Corpus("semeval2018-ec", "emotion/semeval2018_ec", "Mohammad et al. 2018", "not stated", semeval2018),
    Corpus("tec", "emotion/tec/Jan9-2012-tweets-clean.txt", "Mohammad 2012", "not stated", tec),
    Corpus("goemotions", "emotion/goemotions", "Demszky et al. 2020", "Apache-2.0, per a mirror", goemotions),
    Corpus("crowdflower", "emotion/crowdflower/text_emotion.csv", "CrowdFlower", "not stated", crowdflower),
)
