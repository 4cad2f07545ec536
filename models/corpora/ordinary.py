"""Everyday posts. Nobody labelled them for abuse and a few are abusive, so their 0 is doubtful."""

from collections.abc import Iterator
from pathlib import Path

from models.corpora.reading import records, unescape
from models.corpora.row import Corpus, Row

TWEETEVAL = "Barbieri et al. 2020"


def posts(path: Path) -> Iterator[Row]:
    for post in records(path):
        if post.get("label") == "negative":  # where the abusive few are
            yield Row(unescape(post["text"]), 0.0, weight=0.1, doubtful=True)
        else:
            yield Row(unescape(post["text"]), 0.0, weight=0.4, doubtful=True)


def complaints(path: Path) -> Iterator[Row]:
    """Anger at a company is harmless."""
    for post in records(path):
        yield Row(unescape(post["text"]), 0.0, weight=0.5)


def arguments(folder: Path) -> Iterator[Row]:
    for path in sorted(folder.glob("*.jsonl")):
        for post in records(path):
            yield Row(unescape(post["text"].replace("#SemST", "")), 0.0, weight=0.1, doubtful=True)


CORPORA = (
    Corpus(
        "semeval2017-sentiment",
        "ordinary/semeval2017_sentiment.jsonl",
        "Rosenthal, Farra and Nakov 2017",
        "not stated",
        posts,
        everyday=True,
    ),
    Corpus("bluesky", "ordinary/bluesky.jsonl", "Maktor/Algospeak on GitHub", "not stated", posts, everyday=True),
    Corpus("tweeteval-irony", "ordinary/tweeteval_irony.jsonl", TWEETEVAL, "not stated", posts, everyday=True),
    Corpus("tweeteval-emoji", "ordinary/tweeteval_emoji_test.jsonl", TWEETEVAL, "not stated", posts),
    Corpus("tweeteval-stance", "ordinary/tweeteval_stance", TWEETEVAL, "not stated", arguments),
    Corpus("airline", "ordinary/airline.jsonl", "CrowdFlower, US airline tweets", "not stated", complaints),
)
