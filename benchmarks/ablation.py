"""Each base model alone, and the stack with and without emotion, with 95% bootstrap intervals."""

import numpy as np
from sklearn.metrics import f1_score

from benchmarks import labelled
from benchmarks.harness import print_rows
from models.context.cascade import FILES, Cascade
from models.corpora.catalogue import CORPORA, read_corpus, training_rows
from models.detector import Detector
from models.training.context.split import split
from models.training.context.stack import fit_metas, opinions
from models.verdict import EMOTIONS


def systems(detector, fast, blind_metas, texts):
    heads, bundle = detector.heads, detector.bundle
    found = detector.opinions(texts)
    everything = Cascade(heads.folder, {name: bundle.read(name) for name in FILES}, (-np.inf, np.inf))
    return {
        "emotion alone (chance of unhappy-active)": found.inputs["unhappy-active"],
        "n-grams alone": found.inputs["bullying"],
        "fast stack": fast.score(texts).score,
        "gate alone": found.inputs["context"],
        "reader alone, on every post": opinions(heads, everything, texts).inputs["transformer"],
        "cascade without emotion": found.probabilities(blind_metas),
        "cascade": found.probabilities(bundle.manifest.metas),
    }


def emotion_f1(detector, posts):
    truth = np.array([EMOTIONS.index(post.emotion) for post in posts])
    guesses = detector.score([post.text for post in posts]).emotion
    picks = np.random.default_rng(0).integers(len(posts), size=(labelled.RESAMPLES, len(posts)))
    scores = [f1_score(truth[rows], guesses[rows], labels=np.unique(truth), average="macro") for rows in picks]
    return labelled.interval([f1_score(truth, guesses, labels=np.unique(truth), average="macro"), *scores])


def main():
    args = labelled.parser(__doc__, data=True, sets=True).parse_args()
    accurate, fast = (Detector.load(args.model, mode) for mode in ("accurate", "fast"))
    # The meta-models are fitted again, without emotion, on the rows that the bundle's own were fitted on.
    kept = split(training_rows(args.data, [args.sets]), labelled.left_out(accurate), accurate.bundle.manifest.seed).kept
    blind_metas = fit_metas(accurate.opinions([row.text for row in kept]), kept, EMOTIONS)

    sets, aucs = labelled.read_sets(args.sets), {}
    for texts, attacks in sets.values():
        for system, scores in systems(accurate, fast, blind_metas, texts).items():
            aucs.setdefault(system, []).append(labelled.resampled_aucs(attacks, scores))
    means = {system: np.mean(by_set, axis=0) for system, by_set in aucs.items()}
    rows = [[name, *(f"{auc[0]:.3f}" for auc in aucs[name]), labelled.interval(means[name])] for name in aucs]
    print_rows(["AUC", *sets, "mean"], rows)
    print("\nEmotion adds", labelled.interval(means["cascade"] - means["cascade without emotion"], "+.4f"), "\n")

    rows = []
    for name in ("semeval2018-ec", "goemotions"):
        posts = [row for row in read_corpus(CORPORA[name], args.data) if row.test and row.emotion]
        rows.append([f"{name}, {len(posts):,} test posts", emotion_f1(accurate, posts), emotion_f1(fast, posts)])
    print_rows(["emotion's macro-F1", "accurate", "fast"], rows)


if __name__ == "__main__":
    main()
