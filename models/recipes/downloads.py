"""The files that recipes read under --data, and where to get each."""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from models.bundle import Source
from models.corpora.catalogue import CORPORA
from models.errors import ModelError

NON_COMMERCIAL = "CC BY-NC-SA 4.0"


class Download(NamedTuple):
    name: str
    path: str  # a file or folder under the data folder
    credit: str
    licence: str
    origin: str

    def read[Item](self, data: Path | None, reader: Callable[[Path], Iterable[Item]]) -> list[Item]:
        path = (data or Path("DIR")) / self.path
        try:
            items = list(reader(path)) if data and path.exists() else []
        except (OSError, LookupError, ValueError, TypeError, AttributeError, csv.Error) as error:
            raise ModelError(f"{path} cannot be read ({error!r}); get it again from {self.origin}.") from error
        if not items:
            then = "" if data else ", and give --data DIR"
            raise ModelError(f"The corpus {self.name} is missing; get it from {self.origin}, put it at {path}{then}.")
        return items

    def source(self, rows: int) -> Source:
        return Source(self.name, self.credit, self.licence, rows)


def known(name: str, origin: str) -> Download:
    corpus = CORPORA[name]
    return Download(name, corpus.path, corpus.credit, corpus.licence, origin)


FORMSPRING = known("formspring", "Kaggle's swetaagrawal/formspring-data-for-cyberbullying-detection")
SOSNET = known("sosnet", "Kaggle's andrewmvd/cyberbullying-classification")
JIGSAW = known("jigsaw-toxic", "Kaggle's jigsaw-toxic-comment-classification-challenge (train.csv)")
SEMEVAL_EMOTION = known("semeval2018-ec", "SemEval-2018 Task 1, E-c")
HASHTAGGED = (
    SEMEVAL_EMOTION,
    known("semeval2017-sentiment", "SemEval-2017 Task 4, as JSON Lines with a text field"),
    known("tweeteval-emoji", "GitHub's cardiffnlp/tweeteval, as JSON Lines with a text field"),
)

_NLTK = "`python -m nltk.downloader -d nltk_data stopwords wordnet`"
STOP_WORDS = Download("stopwords", "nltk_data/corpora/stopwords", "NLTK", "not stated", _NLTK)
WORDNET = Download("wordnet", "nltk_data/corpora/wordnet.zip", "Princeton University", "WordNet 3.0 licence", _NLTK)

IBROHIM = Download(
    "ibrohim2019",
    "indonesian/ibrohim2019/re_dataset.csv",
    "Ibrohim and Budi 2019",
    NON_COMMERCIAL,
    "GitHub's okkyibrohim/id-multi-label-hate-speech-and-abusive-language-detection",
)
SLANG = IBROHIM._replace(name="ibrohim2019-slang", path="indonesian/ibrohim2019/new_kamusalay.csv")
TIKTOK = Download(
    "tiktok2023",
    "indonesian/tiktok_prameswari2023/Dataset-Research.csv",
    "Prameswari et al. 2023",
    "MIT",
    "GitHub's rhiosutoyo/Indonesian-TikTok-Cyberbullying-Comments-Dataset",
)
EMOT = Download(
    "emot2018",
    "indonesian/emot_saputri2018/Twitter_Emotion_Dataset.csv",
    "Saputri, Mahendra and Adriani 2018",
    NON_COMMERCIAL,
    "GitHub's meisaputri21/Indonesian-Twitter-Emotion-Dataset",
)
UNLABELLED = Download(
    "indonesian-text",
    "indonesian/corpus",
    "IndoLEM, IDSA, PAN Localization and BPPT, Detik, IndoNLU",
    "mostly not stated",
    "IndoLEM or IndoNLU, as files named tweets_*.txt and news_*.txt with one text a line",
)
