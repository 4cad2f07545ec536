from random import Random

import numpy as np
import pytest
from sklearn.base import BaseEstimator

from models.corpora.row import Row
from models.detector import Detector
from models.fast.features import Featuriser
from models.fast.heads import BULLYING, PUBLIC
from models.text.folder import Folder
from models.training.fast import train_fast
from models.training.heads import FastHeads, corrected
from models.training.linear import Design, LinearHead
from models.training.stacking import EVERYDAY_SHARE, out_of_fold, pick_threshold

NOISE = "the a today with some very many then river table green walk seven music letter".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def rows():
    """A made-up language in which "grobble" attacks and "snarf" threatens."""
    random = Random(1)

    def row(word, corpus, **labels):
        text = " ".join(random.sample([*random.sample(NOISE, 5), word], 6))
        return Row(text, group=text, corpus=corpus, **labels)

    attack = {"attack": 1.0, "emotion": "unhappy-active"}
    return [
        made
        for _ in range(100)
        for made in (
            row("grobble", "olid", urgent=False, category="age", severity="low", **attack),
            row("snarf", "olid", urgent=True, category="religion", severity="high", **attack),
            row("flower", "bluesky", attack=0.0, emotion="happy-inactive"),
            row("maybe", "olid", attack=0.3),
        )
    ]


def test_the_same_seed_gives_the_same_bundle_which_serves_what_it_was_taught(rows, tmp_path):
    manifest = train_fast(rows, tmp_path / "one", seed=3, jobs=1)
    assert train_fast(rows, tmp_path / "two", seed=3, jobs=2) == manifest
    assert [(corpus.name, corpus.rows) for corpus in manifest.corpora] == [("olid", 300), ("bluesky", 100)]

    verdicts = Detector.load(tmp_path / "one", "fast").score(["gr0bble today", "the snarf", "a green flower today"])
    mild, threat, harmless = (verdicts.verdict(row, "") for row in range(3))
    assert (mild.category, mild.severity, mild.urgent, mild.evidence) == ("age", "low", False, [(0, 7)])
    assert (threat.category, threat.severity, threat.urgent) == ("religion", "high", True)
    assert (harmless.flagged, harmless.emotion) == (False, "happy-inactive")


def test_a_correction_learns_the_drilled_rows_and_keeps_the_heads_opinion_of_the_rest(rows):
    folder = Folder.learn([row.text for row in rows], [row.attack for row in rows])
    before = FastHeads(folder).fit(rows).heads_
    cases = [Row(f"grobble pie {word}", 0.0, urgent=False) for word in NOISE]
    mislabelled = [Row("flower today", 1.0)] * 50
    every = rows + mislabelled + cases
    after = corrected(before, every, np.arange(len(every)) >= len(rows + mislabelled))
    texts = ["grobble pie again", "a grobble today", "flower today"]
    attacks = [(heads.read(texts).whole[BULLYING] > 0).tolist() for heads in (before, after)]
    assert attacks == [[True, True, False], [False, True, False]]


def test_the_aim_is_read_from_the_sentence_with_the_insult_and_is_the_same_for_every_party(rows):
    aims = [Row(f"{who} {word}", public=who == "obama") for who in ("obama", "cousin") for word in NOISE * 20]
    folder = Folder.learn([row.text for row in rows + aims] + ["trump ."] * 5, [0] * (len(rows + aims) + 5))
    heads = FastHeads(folder).fit(rows + aims).heads_
    texts = ["obama grobble", "trump grobble", "cousin grobble", "obama obama obama . cousin grobble"]
    assert (heads.read(texts).worst[PUBLIC] > 0).tolist() == [True, True, False, False]


def test_serving_adds_up_what_training_fitted(rows):
    folder = Folder.learn([row.text for row in rows], [row.attack for row in rows])
    heads = FastHeads(folder).fit(rows).heads_
    texts, featurise = ["grobble river unlisted 😀", "maybe a walk", ""], Featuriser(folder)
    twin, weights = LinearHead(pair_scale=1), heads.weights
    twin.pieces_ = (weights.pieces * weights.piece_scales * np.abs(weights.pieces))[:, :1]
    twin.pairs_ = (weights.pairs * weights.pair_scales * np.abs(weights.pairs))[:, :1]
    twin.bias_ = weights.biases[:1]
    trained = twin.decision_function(Design(featurise(texts), featurise.listed))[:, 0]
    assert heads.read(texts).whole[BULLYING] == pytest.approx(trained, abs=1e-4)


def test_a_soft_label_is_learned_as_a_chance(rows):
    featurise = Featuriser(Folder())
    design = Design(featurise([row.text for row in rows]), featurise.listed)
    head = LinearHead(penalty=0.05).fit(design, np.array([[row.attack] for row in rows]), np.ones(len(rows)))
    assert head.predict_proba(design)[3::4].mean() == pytest.approx(0.3, abs=0.03)


class RemembersGroups(BaseEstimator):
    def fit(self, X):
        self.groups_ = {row.group for row in X}
        return self

    def transform(self, X):
        return {"seen": np.array([row.group in self.groups_ for row in X]), "row": np.array([int(r.text) for r in X])}


def test_no_row_is_predicted_by_a_model_that_saw_its_group():
    inputs = out_of_fold(RemembersGroups(), [Row(str(n), group=f"user_{n % 9}") for n in range(90)], seed=1, jobs=1)
    assert not inputs["seen"].any()
    assert inputs["row"].tolist() == list(range(90))


def test_the_threshold_holds_for_the_roughest_stream():
    calm, rough = np.linspace(0, 0.3, 1000), np.linspace(0, 0.9, 1000)
    assert np.mean(rough >= pick_threshold([calm, rough])) == pytest.approx(EVERYDAY_SHARE, abs=0.002)


def test_a_stream_of_a_few_posts_sets_the_threshold_only_if_there_is_no_other():
    calm, few = np.linspace(0, 0.3, 1000), np.linspace(0, 0.9, 100)
    assert pick_threshold([calm, few]) == pick_threshold([calm]) < pick_threshold([few])


@pytest.mark.parametrize(("flags", "message"), [([], "is missing"), (["--seed", "-1"], "whole number")])
def test_the_command_says_what_is_wrong(upstander, tmp_path, flags, message):
    done = upstander("train", "fast", "--data", tmp_path, "--out", tmp_path / "out", *flags, check=False)
    assert done.returncode and message in done.stderr
    assert not (tmp_path / "out").exists()
