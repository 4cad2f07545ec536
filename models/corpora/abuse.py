"""Corpora of insults and bullying, whose 0 mostly does mean harmless."""

import hashlib
import json
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from models.corpora.reading import table, unescape
from models.corpora.row import Corpus, Row

FORMSPRING_VOTES = (0.0, 0.4, 0.85, 1.0)  # the label for 0, 1, 2 and 3 votes
SOSNET_CATEGORIES = {"age": "age", "ethnicity": "ethnicity", "gender": "gender", "religion": "religion"}


def formspring(path: Path) -> Iterator[Row]:
    posts = list(table(path, "\t"))
    # One question is often sent to many users, so it goes wherever its held-out copy goes.
    held_out = {unescape(post["ques"]).lower() for post in posts if _is_held_out(post["userid"])}
    for post in posts:
        question = unescape(post["ques"])
        text = f"{question} {unescape(post['ans'] or '')}".strip()
        voters = [n for n in "123" if post[f"ans{n}"] == "Yes"]
        grades = [int(grade) for n in voters if (grade := post[f"severity{n}"]).isdigit() and grade != "0"]
        row = Row(text, FORMSPRING_VOTES[len(voters)], weight=2.0, group=post["userid"])
        row.test = question.lower() in held_out
        if len(voters) >= 2 and grades:
            row.severity = severity_of(grades)
        yield row


def severity_of(grades: list[int]) -> str:
    """Formspring's annotators graded from 1 to 10."""
    mean = round(statistics.fmean(grades))
    return "low" if mean <= 3 else "middle" if mean <= 7 else "high"


def _is_held_out(user: str) -> bool:
    return int(hashlib.sha256(user.encode()).hexdigest(), 16) % 4 == 0


def kaggle_insults(folder: Path) -> Iterator[Row]:
    for name in ("train.csv", "test_with_solutions.csv"):
        for post in table(folder / name):
            text = unescape(post["Comment"].strip('"'))
            yield Row(text, float(post["Insult"]), weight=2.0, test=name != "train.csv")


def olid(folder: Path) -> Iterator[Row]:
    for post in table(folder / "olid-training-v1.0.tsv", "\t", quoted=False):
        text = unescape(post["tweet"])
        if post["subtask_b"] == "UNT":  # swearing with no target, though annotators missed many targets
            yield Row(text, 0.0, weight=0.5, doubtful=True)
        else:  # "OTH" mixes organisations and events with people
            yield Row(text, {"NULL": 0.0, "OTH": 0.7}.get(post["subtask_c"], 1.0), weight=1.5)
    for post in table(folder / "testset-levela.tsv", "\t", quoted=False):
        yield Row(unescape(post["tweet"]), test=True)


def jigsaw(path: Path) -> Iterator[Row]:
    for post in table(path):
        marks = {name for name, value in post.items() if value == "1"}
        row = Row(post["comment_text"].strip('" \n'), hate="identity_hate" in marks, urgent="threat" in marks)
        if marks & {"insult", "threat", "identity_hate"}:
            row.attack = 1.0
            row.severity = "high" if marks & {"threat", "severe_toxic"} else "middle" if "obscene" in marks else "low"
            row.category = None if row.hate else "other"
        elif marks & {"toxic", "obscene"}:  # rude, but perhaps at nobody
            row.attack, row.weight, row.doubtful = 0.5, 0.3, True
        else:
            row.attack = 0.0
        yield row


def wiki_context(path: Path) -> Iterator[Row]:
    for post in table(path):
        yield Row(unescape(post["text"]), float(post["label"]), weight=0.5, doubtful=post["label"] == "1")


def davidson(path: Path) -> Iterator[Row]:
    for post in table(path):
        text = unescape(post["tweet"]).lstrip('!" ')
        if post["class"] == "1":  # "offensive" is mostly untargeted slang, and skews against African-American English
            yield Row(text, hate=False if post["hate_speech"] == "0" else None)
        else:
            yield Row(text, float(post["class"] == "0"), hate=post["class"] == "0")


def toxic_spans(folder: Path) -> Iterator[Row]:
    for split in ("train", "trial", "test"):
        for post in table(folder / f"tsd_{split}.csv"):
            marked = set(json.loads(post["spans"]))
            mask = "".join("x" if at in marked else " " for at in range(len(post["text"])))
            spans = [run.span() for run in re.finditer("x+", mask)]
            # Every comment is toxic, but some only call an idea stupid.
            yield Row(post["text"], 1.0, weight=0.3, doubtful=True, spans=spans, test=split == "test")


def sosnet(path: Path) -> Iterator[Row]:
    """Its labels mean "about bullying" as often as "is bullying", so they teach the category and not the flag."""
    labels = defaultdict(set)
    for post in table(path):
        labels[unescape(post["tweet_text"])].add(post["cyberbullying_type"])
    for text, (label, *conflicting) in labels.items():
        if conflicting:
            yield Row(text)
        elif label in ("not_cyberbullying", "age"):  # nearly every "age" tweet is someone recalling school
            yield Row(text, 0.0, weight=0.3, doubtful=True, category=SOSNET_CATEGORIES.get(label))
        else:
            yield Row(text, category=SOSNET_CATEGORIES.get(label, "other"))


def bullying_traces(path: Path) -> Iterator[Row]:
    for post in table(path):
        if post["Author_Role"] in ("victim", "reporter"):
            yield Row(unescape(post["Text"]), 0.0, group=post["User ID"])
        else:
            yield Row(unescape(post["Text"]), 0.0, weight=0.3, doubtful=True, group=post["User ID"])


CORPORA = (
    Corpus(
        "formspring",
        "abuse/formspring/formspring_data.csv",
        "Reynolds, Kontostathis and Edwards 2011",
        "not stated",
        formspring,
    ),
    Corpus("kaggle-insults", "abuse/kaggle-insults", "Impermium 2012", "not stated", kaggle_insults),
    Corpus("olid", "abuse/olid", "Zampieri et al. 2019", "not stated", olid),
    Corpus(
        "jigsaw-toxic",
        "abuse/jigsaw-toxic/train_sample.csv",
        "Jigsaw; Wulczyn, Thain and Dixon 2017",
        "CC0; text CC BY-SA 3.0",
        jigsaw,
    ),
    Corpus(
        "wiki-context-toxicity",
        "abuse/wiki-context-toxicity/gn.csv",
        "Pavlopoulos et al. 2020",
        "Apache-2.0",
        wiki_context,
    ),
    Corpus("davidson", "abuse/davidson/labeled_data.csv", "Davidson, Warmsley, Macy and Weber 2017", "MIT", davidson),
    Corpus("toxic-spans", "abuse/toxic-spans", "Pavlopoulos et al. 2021", "CC0", toxic_spans),
    Corpus(
        "bullying-traces",
        "abuse/bullying-traces/english_labels_with_tweets.csv",
        "Xu, Jun, Zhu and Bellmore 2012",
        "not stated",
        bullying_traces,
    ),
    Corpus(
        "sosnet",
        "abuse/sosnet/cyberbullying_tweets.csv",
        "Wang, Fu and Lu 2020",
        "CC BY 4.0, per a third party",
        sosnet,
    ),
)
