import json
from io import BytesIO

import numpy as np
import pytest

from models.bundle import Bundle
from models.detector import Detector
from models.errors import ModelError
from models.fast.stack import head_files
from models.training.writing import write_bundle


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_wrong_path_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"no model bundle at .*typo"):
        Detector.load(tmp_path / "typo")


def test_a_newer_bundle_asks_for_an_upgrade(bundle_copy):
    edit_manifest(bundle_copy, format=99, metas="another shape")
    with pytest.raises(ModelError, match=r"format 99.*upgrade"):
        Detector.load(bundle_copy)


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "fast.npz").write_bytes((folder / "fast.npz").read_bytes()[:1000]),
        lambda folder: (folder / "words.txt").unlink(),
        lambda folder: (folder / "manifest.json").write_bytes(b'{"format": \xff'),
        lambda folder: edit_manifest(folder, thresholds={"fast": 7}),
        lambda folder: edit_manifest(folder, thresholds={}),
        lambda folder: edit_manifest(folder, metas={"fast": {"weights": {"unheard of": 1}, "bias": 0}}),
        lambda folder: edit_manifest(folder, files={"../outside": ""}),
    ],
)
def test_a_damaged_bundle_is_refused(bundle_copy, damage):
    damage(bundle_copy)
    with pytest.raises(ModelError, match="is damaged"):
        Detector.load(bundle_copy, "fast")


@pytest.mark.parametrize("pieces", [np.zeros((4, 16), np.int8), np.array([print])], ids=["too small", "pickled"])
def test_weights_that_are_unsafe_to_use_are_refused_though_their_checksum_holds(tmp_path, fast, pieces):
    weights = BytesIO()
    np.savez(weights, **fast.heads.weights._replace(pieces=pieces)._asdict())
    write_bundle(tmp_path, fast.bundle.manifest, head_files(fast.heads) | {"fast.npz": weights.getvalue()})
    with pytest.raises(ModelError, match="is damaged"):
        Detector.load(tmp_path, "fast")


def test_neighbours_counted_for_another_word_list_are_refused(tmp_path, fast):
    other = Bundle(fast.bundle.folder.with_name("id")).read("neighbours.npz")
    write_bundle(tmp_path, fast.bundle.manifest, head_files(fast.heads) | {"neighbours.npz": other})
    with pytest.raises(ModelError, match=r"neighbours\.npz has the wrong shapes"):
        Detector.load(tmp_path, "fast")


def test_a_bundle_is_never_written_over_other_files(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(ModelError, match="new or empty folder"):
        write_bundle(tmp_path, Bundle().manifest, {})
    assert (tmp_path / "README.md").read_text() == "mine"


def test_the_shipped_card_credits_every_corpus():
    bundle = Bundle()
    card = (bundle.folder / "README.md").read_text()
    assert bundle.manifest.name in card and bundle.manifest.corpora
    assert all(corpus.credit in card and corpus.licence in card for corpus in bundle.manifest.corpora)
