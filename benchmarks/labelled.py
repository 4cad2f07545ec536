"""What the accuracy benchmarks share: their flags, labelled sets, and confidence intervals."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from models.corpora.catalogue import CORPORA
from models.corpora.reading import table

RESAMPLES = 500


def parser(description, data=False, sets=False):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", type=Path, help="a bundle other than the shipped one")
    if data:
        parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    if sets:
        parser.add_argument("--sets", type=Path, required=True, help="a folder of CSV files, with text and label")
    return parser


def read_sets(folder):
    """By name: the texts, and which are attacks. Files with no labels are passed over."""
    files = {path.stem: list(table(path)) for path in sorted(folder.glob("*.csv"))}
    return {
        name: ([row["text"] for row in rows], np.array([row["label"] == "1" for row in rows]))
        for name, rows in files.items()
        if "label" in rows[0]
    }


def left_out(detector):
    """The corpora that nothing in its bundle was fitted to."""
    return CORPORA.keys() - {source.name for source in detector.bundle.manifest.corpora}


def resampled_aucs(attacks, scores):
    """The AUC, then its bootstrap resamples. Every call draws the same rows, so two systems can be subtracted."""
    picks = np.random.default_rng(len(attacks)).integers(len(attacks), size=(RESAMPLES, len(attacks)))
    return np.array([roc_auc_score(attacks[rows], scores[rows]) for rows in (slice(None), *picks)])


def interval(resampled, form=".3f"):
    low, high = np.quantile(resampled[1:], [0.025, 0.975])
    return f"{resampled[0]:{form}} ({low:{form}} to {high:{form}})"
