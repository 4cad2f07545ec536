"""Verdicts beside Detoxify's on the held-out composed posts, which set subtle attacks among harmless near-twins."""

from pathlib import Path

import numpy as np

from benchmarks import detoxify, labelled
from benchmarks.harness import print_rows
from models.corpora.written import composed
from models.detector import Detector


def main():
    args = labelled.parser(__doc__).parse_args()
    posts = [row for row in composed(Path()) if row.test]
    texts = [post.text for post in posts]
    attacks, threats = np.array([(post.attack, post.urgent) for post in posts], bool).T
    systems = {}
    for mode in ("accurate", "fast"):
        verdicts = Detector.load(args.model, mode).score(texts)
        systems[mode] = verdicts.score, verdicts.flagged
    peer = np.array(detoxify.scores(texts))
    systems["Detoxify"] = peer, peer >= detoxify.THRESHOLD
    rows = []
    for name, (scores, flagged) in systems.items():
        shares = (f"{flagged[kind].mean():.1%}" for kind in (attacks, threats, ~attacks))
        rows.append([name, labelled.interval(labelled.resampled_aucs(attacks, scores)), *shares])
    print_rows([f"{len(posts):,} posts", "AUC", "attacks caught", "threats caught", "false alarms"], rows)


if __name__ == "__main__":
    main()
