import json
import random
import subprocess
import sys

import numpy as np
import pytest

from connectors.batch import Batch
from connectors.post import Post
from models.detector import Detector
from models.errors import ModelError
from models.recipes import bundling, extras
from models.recipes.catalogue import RECIPES, check_extras
from models.recipes.corpora import read_labelled
from models.recipes.serving import class_chances
from models.routing import Router
from review.desk import Desk
from tests.models.recipes.corpora import KASAR, KIND, RAMAH, RUDE, TOPICS, labelled, post, write_table
from worker.pipeline import Pipeline

ODD_TEXTS = ["", "🙂", "\ud800 @user_07 http://example.test", "word " * 5000]
# Enough for each network to learn the made-up corpora, which are a batch or two long.
EPOCHS = {"bilstm": 12, "cnn-bilstm": 12, "coyote-dbn": 40, "cnn": 80, "lstm": 80}


@pytest.fixture(scope="module")
def trained(budget, tmp_path_factory):
    """Gives a recipe's bundle folder, and the model as it was before it was saved."""
    made = {}

    def train(name, stack=False):
        if (name, stack) not in made:
            for module in RECIPES[name].needs:
                pytest.importorskip(module)
            out, fitted, save = tmp_path_factory.mktemp(name), [], bundling.recipe_files
            posts, source = read_labelled(RECIPES[name].corpora[0], budget.data)
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(bundling, "recipe_files", lambda model: fitted.append(model) or save(model))
                bundling.train_recipe(name, posts, source, budget._replace(epochs=EPOCHS.get(name, 20)), stack, out)
            made[name, stack] = out, fitted[0]
        return made[name, stack]

    return train


def new_posts(name):
    words = (KASAR, RAMAH) if RECIPES[name].language == "id" else (RUDE, KIND)
    texts, attacks = zip(*labelled(20, *words, seed=99), strict=True)
    return list(texts), np.array(attacks)


@pytest.mark.parametrize("name", RECIPES)
def test_recipe_predicts_the_same_before_and_after_saving(trained, name):
    folder, model = trained(name)
    texts = new_posts(name)[0] + ODD_TEXTS
    served = Detector.load(folder).score(texts)
    assert served.score == pytest.approx(1 - class_chances(model, texts)["harmless"], abs=1e-4)
    assert (folder / "network.onnx").exists() == ("torch" in RECIPES[name].needs)


@pytest.mark.parametrize("name", RECIPES)
def test_recipe_learns_and_the_pipeline_queues_what_it_flags(trained, name, redis):
    texts, attacks = new_posts(name)
    pipeline = Pipeline(Router(trained(name)[0], "accurate"), redis)
    pipeline.store(pipeline.score([Batch("1", "default", [Post(text, str(n)) for n, text in enumerate(texts)])]))
    queued = {item.text for item in Desk(redis, "default").pull("user_01", count=len(texts))}
    assert np.mean([text in queued for text in texts] == attacks) >= 0.9


@pytest.mark.parametrize("name", RECIPES)
def test_recipe_scores_a_post_the_same_in_any_batch(trained, name):
    detector, texts = Detector.load(trained(name)[0]), new_posts(name)[0][:3] + ODD_TEXTS
    assert [detector.score([text]).score[0] for text in texts] == pytest.approx(detector.score(texts).score, abs=1e-4)
    assert len(detector.score([])) == 0


def test_recipe_names_the_categories_that_it_learned(trained):
    texts = [f"{word} {post(RUDE, random.Random(5))}" for word in TOPICS.values()]
    verdicts = Detector.load(trained("tree-voting")[0]).score(texts)
    assert [verdicts.verdict(row, "1").category for row in range(len(TOPICS))] == list(TOPICS)


@pytest.mark.parametrize("mode", ["fast", "accurate"])
def test_stacked_recipe_is_one_more_stage_under_the_meta_model(trained, mode):
    stacked, alone = (Detector.load(trained("emotion-stacking", stack)[0], mode) for stack in (True, False))
    texts, attacks = new_posts("emotion-stacking")
    verdicts = stacked.score(texts)
    assert verdicts.flagged.tolist() == attacks.tolist()
    assert verdicts.stages.keys() == Detector.load(mode=mode).score(texts).stages.keys() | {"recipe"}
    assert verdicts.stages["recipe"].tolist() == alone.score(texts).score.tolist() != verdicts.score.tolist()
    assert not verdicts.evidence[~attacks].any()


def test_serving_a_network_imports_no_torch(trained):
    script = "import sys, pathlib, models.detector as d; d.Detector.load(pathlib.Path(sys.argv[1])).score(['hi'])"
    script += "; print([m for m in sys.modules if m.startswith(('torch', 'models.training'))])"
    done = subprocess.run([sys.executable, "-c", script, trained("cnn-lstm")[0]], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr


def test_user_trains_on_their_own_file_and_serves_it_without_the_corpora(upstander, data, tmp_path):
    rows = [(text, "yes" if attack else "no", "") for text, attack in labelled(80, ["quux", "frob", "zork"])]
    rows += [(text, "yes", "x-api") for text, _ in labelled(7, seed=1)]
    file = write_table(tmp_path / "mine.csv", ["text", "label", "via"], rows)
    done = upstander("train", "emotion-stacking", file, "--data", data, "--out", tmp_path / "model")
    assert "Left out 7 posts from the X API" in done.stderr
    assert json.loads((tmp_path / "model/manifest.json").read_text())["corpora"][0]["rows"] == 80
    assert "runs code" in (tmp_path / "model/README.md").read_text()
    verdicts = upstander.json("score", "-", "--model", tmp_path / "model", input="text\nFROB zork\nlovely garden\n")
    assert [verdict["flagged"] for verdict in verdicts] == [True, False]


def test_own_classes_are_kept_only_if_a_verdict_can_show_them():
    def classes(*names):
        texts = [text for text, _ in labelled(120)]
        return set(bundling.own_posts([(text, ("harmless", *names)[n % 3]) for n, text in enumerate(texts)]).labels)

    assert classes("Age", "other_cyberbullying") == {"harmless", "age", "other"}
    assert classes("low", "high") == {"harmless", "low", "high"}
    assert classes("age", "spam") == {"harmless", "attack"}


def test_too_few_distinct_posts_are_refused():
    with pytest.raises(ModelError, match="1 distinct bullying posts and 40 harmless"):
        bundling.own_posts([("idiot", "1")] * 50 + [(text, "harmless") for text, _ in labelled(40)])


def test_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: module != "xgboost")
    with pytest.raises(ModelError, match=r"tree-voting needs xgboost; run pip install 'upstander\[trees\]'"):
        check_extras("tree-voting")


def test_help_lists_each_recipe_on_a_line(upstander):
    upstander.env["COLUMNS"] = "80"
    lines = [line.split(maxsplit=1) for line in upstander("train", "--help").stdout.splitlines()]
    assert all([name, recipe.summary] in lines for name, recipe in RECIPES.items())
