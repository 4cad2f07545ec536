"""How each paper draws and splits its corpus."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedKFold, train_test_split

from models.recipes.corpora import Labelled, read_labelled
from models.recipes.emotion.hashtags import hashtagged
from models.recipes.splits import balanced_rows, twin_groups


class Split(NamedTuple):
    train: Labelled
    test: Labelled

    def without_twins(self) -> Split:
        """The same test posts, with every twin of one taken out of training."""
        groups, size = twin_groups(np.concatenate([self.train.texts, self.test.texts])), len(self.train.texts)
        return Split(self.train.take(~np.isin(groups[:size], groups[size:])), self.test)


class Protocol(NamedTuple):
    title: str
    corpus: str
    train: float = 0.8
    test: float = 0.2
    each_class: int = 0  # draw this many posts of each class first
    folds: int = 0  # if set, draw n tests on fold n
    language: str = "en"

    def split(self, data: Path, draw: int) -> Split:
        posts = _posts(self.corpus, data)
        if self.each_class:
            posts = posts.take(balanced_rows(posts.labels, draw, self.each_class))
        if self.folds:
            folds = StratifiedKFold(self.folds, shuffle=True, random_state=draw // self.folds).split(*posts)
            train, test = list(folds)[draw % self.folds]
        else:
            rows = np.arange(len(posts.texts))
            train, test = train_test_split(
                rows, train_size=self.train, test_size=self.test, stratify=posts.labels, random_state=draw
            )
        return Split(posts.take(train), posts.take(test))


@cache
def _posts(corpus: str, data: Path) -> Labelled:
    if corpus.startswith("hashtags"):
        return hashtagged(data, strip=corpus == "hashtags-stripped")
    return read_labelled(corpus, data)[0]


FORMSPRING = Protocol("Formspring 330+330", "formspring", each_class=330)
SEVERITY = Protocol("Formspring severity, 80 a class", "formspring-severity", each_class=80)
EMOTION = Protocol("emotion by hashtag", "hashtags-stripped", each_class=25_000)
EMOTION_WITH_TAGS = Protocol("emotion, hashtags left in", "hashtags-kept", each_class=25_000)
SOSNET = Protocol("SOSNet as it is", "sosnet")
SOSNET_DISTINCT = Protocol("SOSNet, repeats dropped", "sosnet-first-copies")
SOSNET_FOLDS = Protocol("SOSNet, repeats dropped, 10-fold", "sosnet-first-copies", folds=10)
SOSNET_AGREED = Protocol("SOSNet without conflicts", "sosnet-without-conflicts")
SOSNET_FIVE = Protocol("SOSNet, five classes", "sosnet-five", train=0.7)
TALK = Protocol("Wikipedia talk (Jigsaw)", "jigsaw-toxic", train=0.7)
SHARES = {
    share: Protocol(f"Formspring, {share}% to train", "formspring", share / 100, (100 - share) / 100)
    for share in (60, 75, 90)
}
IBROHIM = Protocol("Ibrohim hate", "ibrohim2019", language="id")
