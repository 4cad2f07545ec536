"""`evidence` against the characters that annotators marked in the test split of Toxic Spans."""

from statistics import fmean

from benchmarks import labelled
from benchmarks.harness import print_rows
from models.corpora.catalogue import CORPORA, read_corpus
from models.detector import Detector


def characters(ranges):
    return {at for start, end in ranges for at in range(start, end)}


def main():
    args = labelled.parser(__doc__, data=True).parse_args()
    posts = [row for row in read_corpus(CORPORA["toxic-spans"], args.data) if row.test and row.spans]
    rows = []
    for mode in ("accurate", "fast"):
        verdicts = Detector.load(args.model, mode).score([post.text for post in posts])
        pairs = [
            (characters(post.spans), characters(verdicts.verdict(number, "").evidence))
            for number, post in enumerate(posts)
            if verdicts.flagged[number]
        ]
        touching = fmean(bool(marked & shown) for marked, shown in pairs)
        f1 = fmean(2 * len(marked & shown) / (len(marked) + len(shown)) for marked, shown in pairs)
        rows.append([mode, f"{len(pairs):,} of {len(posts):,}", f"{touching:.1%}", f"{f1:.3f}"])
    print_rows(["mode", "flagged", "evidence touches a marked span", "character F1"], rows)


if __name__ == "__main__":
    main()
