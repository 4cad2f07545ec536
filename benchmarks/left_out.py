"""Ranking error beside Detoxify's, on the whole corpora that a bundle was trained without (`--leave-out`)."""

import random

import numpy as np

from benchmarks import detoxify, labelled
from benchmarks.harness import print_rows
from models.corpora.catalogue import training_rows
from models.detector import Detector


def main():
    parser = labelled.parser(__doc__, data=True)
    parser.add_argument("--posts", type=int, default=500, help="of each class of a corpus, since Detoxify is slow")
    args = parser.parse_args()
    accurate, fast = (Detector.load(args.model, mode) for mode in ("accurate", "fast"))
    unseen = labelled.left_out(accurate)
    if not unseen:
        raise SystemExit("This bundle was trained on every corpus; train one with --leave-out and give it as --model.")
    rows = [row for row in training_rows(args.data) if row.attack in (0, 1) or (row.attack or 0) > 0.8]
    results = {}
    for name in sorted(unseen):
        classes = ([row for row in rows if row.corpus == name and bool(row.attack) == kind] for kind in (False, True))
        posts = [post for own in classes for post in random.Random(0).sample(own, min(args.posts, len(own)))]
        texts, attacks = [post.text for post in posts], np.array([post.attack > 0.5 for post in posts])
        systems = accurate.score(texts).score, fast.score(texts).score, np.array(detoxify.scores(texts))
        results[name] = np.array([labelled.resampled_aucs(attacks, scores) for scores in systems])
    results["mean"] = np.mean(list(results.values()), axis=0)
    print_rows(
        ["corpus", "AUC", "fast mode", "Detoxify", "ranking error, of Detoxify's"],
        [
            [name, *(f"{auc:.3f}" for auc in aucs[:, 0]), labelled.interval((1 - aucs[0]) / (1 - aucs[2]), ".2f")]
            for name, aucs in results.items()
        ],
    )


if __name__ == "__main__":
    main()
