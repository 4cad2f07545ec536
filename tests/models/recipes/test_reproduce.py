import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from models.recipes import encoders
from models.recipes.corpora import Labelled
from models.recipes.ensembles import Stack
from models.recipes.reproduction import protocols, runs
from models.recipes.reproduction.experiments import EXPERIMENTS
from models.recipes.reproduction.protocols import Split
from models.recipes.reproduction.table import reproduce
from models.recipes.splits import twin_folds
from tests.models.recipes.corpora import labelled


def posts(*texts):
    return Labelled.of((text, "attack") for text in texts)


def test_twins_of_test_posts_leave_training_and_the_test_stays():
    split = Split(posts("You IDIOT!", "@user_07 you idiot", "hello", "..."), posts("you idiot", "?")).without_twins()
    assert (list(split.train.texts), list(split.test.texts)) == (["hello", "..."], ["you idiot", "?"])


def test_folds_keep_twins_together_and_classes_even():
    texts, attacks = map(np.array, zip(*labelled(40), strict=True))
    texts, attacks = np.append(texts, np.char.upper(texts)), np.tile(attacks, 2)
    for seen, unseen in twin_folds(texts, attacks, 4, seed=0):
        assert not set(np.char.lower(texts[seen])) & set(np.char.lower(texts[unseen]))
        assert (len(unseen), attacks[unseen].mean()) == (20, 0.5)


def test_meta_model_gives_no_credit_for_memorising():
    texts = np.array([f"post{n}" for n in range(60)] * 3, object)
    labels = np.tile(np.random.default_rng(0).integers(2, size=60), 3)
    stack = Stack([(CountVectorizer(), [KNeighborsClassifier(1)])], LogisticRegression()).fit(texts, labels)
    assert stack.predict_proba(texts).max() < 0.8


def test_ten_folds_test_every_post_once(data):
    splits = [protocols.SOSNET_FOLDS.split(data, draw) for draw in range(10)]
    tested = [text for split in splits for text in split.test.texts]
    assert sorted(tested) == sorted([*splits[0].train.texts, *splits[0].test.texts])


@pytest.mark.parametrize("group", sorted({experiment.group for experiment in EXPERIMENTS}))
def test_every_experiment_runs(group, budget, tmp_path, monkeypatch):
    chosen = [experiment for experiment in EXPERIMENTS if experiment.group == group]
    for module in {module for experiment in chosen for module in experiment.recipe.needs}:
        pytest.importorskip(module)
    if group == "best":  # the encoders would have to be downloaded
        monkeypatch.setattr(encoders, "_encoder", lambda name: None)
        monkeypatch.setattr(encoders, "embed", lambda texts, name: np.array([[len(text)] for text in texts]))
    brief = [experiment._replace(draws=(1, 0) if group != "best" else (0, 1)) for experiment in chosen]
    lines = reproduce(brief, budget._replace(epochs=1), None, tmp_path / "results", jobs=1)
    assert [(line.system, line.paper) for line in lines] == [(e.system, e.claim) for e in chosen]
    assert all(0 < (line.ours or line.twin_free) <= 100 and line.posts_per_second > 0 for line in lines)


def test_finished_fits_are_not_run_again_unless_a_setting_changes(budget, tmp_path, monkeypatch):
    file, measured, measure = tmp_path / "results", [], runs.measure
    monkeypatch.setattr(runs, "measure", lambda run: measured.append(run) or measure(run))
    first = reproduce(EXPERIMENTS[:1], budget, 1, file, jobs=1)
    file.write_bytes(file.read_bytes() + b'\n{"key": "cut sh')
    assert (reproduce(EXPERIMENTS[:1], budget, 1, file, jobs=1), len(measured)) == (first, 3)
    reproduce(EXPERIMENTS[:1], budget._replace(folds=3), 1, file, jobs=1)
    assert len(measured) == 5  # the shipped design does not depend on that setting


def test_command_prints_every_column(upstander, data):
    line = upstander.json("reproduce", "--data", data, "--only", "emotion", "--seeds", 2, "--jobs", 1)[0]
    assert (line["system"], line["paper"], line["seeds"]) == ("emotion-stacking", 77.8, 2)
    assert min(line["ours"], line["twin_free"], line["shipped_design"]) > 90
    assert None not in line.values()


def test_missing_corpus_says_where_to_get_it_and_where_to_put_it(upstander, tmp_path):
    done = upstander("reproduce", "--data", tmp_path, "--only", "emotion", check=False)
    assert done.returncode == 1
    assert "get it from Kaggle's swetaagrawal/formspring" in done.stderr
    assert f"put it at {tmp_path}/abuse/formspring/formspring_data.csv" in done.stderr
