"""`urgent` against the threats that annotators marked among the attacks in two corpora's test splits."""

import numpy as np

from benchmarks import labelled
from benchmarks.harness import print_rows
from models.corpora.catalogue import CORPORA, read_corpus
from models.detector import Detector


def main():
    args = labelled.parser(__doc__, data=True).parse_args()
    rows = []
    for name in ("edos", "hatemoji"):
        posts = [row for row in read_corpus(CORPORA[name], args.data) if row.test and row.urgent is not None]
        threat = np.array([post.urgent for post in posts])
        for mode in ("accurate", "fast"):
            verdicts = Detector.load(args.model, mode).score([post.text for post in posts])
            threats, others = verdicts.urgent[verdicts.flagged & threat], verdicts.urgent[verdicts.flagged & ~threat]
            shares = f"{threats.mean():.0%}", f"{others.mean():.1%}"
            rows.append([name, mode, f"{len(threats)} of {threat.sum()}", *shares])
    print_rows(["corpus", "mode", "threats flagged", "of those, urgent", "other flagged attacks, urgent"], rows)


if __name__ == "__main__":
    main()
