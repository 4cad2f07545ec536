"""The default recipe, with a tiny random transformer in place of each pretrained one."""

import string
from random import Random

import numpy as np
import pytest
from scipy.special import expit

from models.bundle import Bundle
from models.context.networks import GATE, READER, one_thread
from models.corpora.row import Row
from models.detector import Detector
from models.errors import ModelError
from models.fast.heads import BULLYING, COLUMNS, URGENT
from models.training.context.drawing import drawn, drilled, missed
from models.training.context.plan import Plan, Schedule, Teacher
from models.training.context.priors import lifted, lifts
from models.training.context.split import split
from models.training.context.targets import YES_OR_NO, annotated, taught
from models.training.stacking import EVERYDAY_SHARE

NOISE = ["today", "with", "some", "very", "river", "table", "green", "walk", "seven", "music"]


@pytest.fixture(scope="module")
def rows():
    random = Random(1)

    def row(word, corpus, attack):
        text = " ".join(random.sample([*random.sample(NOISE, 3), word], 4))
        return Row(text, attack, group=text, corpus=corpus)

    kinds = (("grobble", "olid", 1.0), ("flower", "olid", 0.0), ("flower", "bluesky", 0.0), ("grobble", "edos", 1.0))
    return [row(*kind) for _ in range(300) for kind in kinds]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    transformers = pytest.importorskip("transformers")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *NOISE, "grobble", "flower", *string.ascii_lowercase]
    folder, sizes = tmp_path_factory.mktemp("tiny"), {"hidden_size": 16, "intermediate_size": 16}
    labels = dict(enumerate(("threat", "insult", "identity_hate")))
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        num_hidden_layers=1,
        num_attention_heads=1,
        id2label=labels,
        label2id={name: number for number, name in labels.items()},
        **sizes,
    )
    transformers.set_seed(1)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    transformers.BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


def test_a_plan_gives_a_bundle_that_serves_what_it_was_taught_and_resumes(rows, tiny, tmp_path, monkeypatch):
    from models.training.context import recipe, stages, teachers

    schedule = Schedule(3, 32, 5e-3)
    both = Teacher(tiny, schedule, say=2), Teacher(tiny, schedule._replace(frozen=1))
    plan = Plan(both, 900, 1500, 1, 600, (schedule, schedule), schedule, reader=tiny, detoxify=tiny)
    manifest = recipe.train_cascade(rows, tmp_path / "out", tmp_path / "work", 1, ["edos"], plan)
    assert [corpus.name for corpus in manifest.corpora] == ["olid", "bluesky"]
    for mode in ("accurate", "fast"):
        attack, harmless = Detector.load(tmp_path / "out", mode).score(["a gr0bble today", "a flower today"]).score
        assert attack > 0.5 > harmless

    monkeypatch.delattr(stages, "fit")
    monkeypatch.delattr(teachers, "fit")
    assert recipe.train_cascade(rows, tmp_path / "again", tmp_path / "work", 1, ["edos"], plan) == manifest


def test_training_goes_on_from_a_bundle_with_what_it_had_learned(rows, tiny, tmp_path):
    from models.training.context.recipe import train_cascade

    schedule = Schedule(3, 32, 5e-3)
    plan = Plan(
        (Teacher(tiny, schedule),), 900, 1500, 1, 600, (schedule, schedule), schedule, reader=tiny, detoxify=tiny
    )
    train_cascade(rows, tmp_path / "first", tmp_path / "work", 1, ["edos"], plan)
    first, still = Bundle(tmp_path / "first"), Schedule(1, 256, 0.0)
    plan = plan._replace(reader_schedules=(still, still), gate_schedule=still)
    train_cascade(rows, tmp_path / "second", tmp_path / "work", 1, ["edos"], plan, first)
    assert f"from the networks of {first.manifest.name}" in (tmp_path / "second/README.md").read_text()

    ids = {"ids": np.array([[1, 3, 13, 5], [1, 14, 4, 0]], np.int32)}
    for name in (GATE, READER):
        before, after = (
            one_thread(bundle.read(name)).run(None, ids) for bundle in (first, Bundle(tmp_path / "second"))
        )
        assert np.hstack(after) == pytest.approx(np.hstack(before), abs=0.15)

    for seed, leave_out, cause in ((2, [], "give --seed 1"), (1, ["olid"], "has learned olid")):
        with pytest.raises(ModelError, match=cause):
            train_cascade(rows, tmp_path / "third", tmp_path / "work", seed, leave_out, plan, first)


def test_polishing_needs_no_teacher_and_keeps_the_word_list(rows, tiny, tmp_path):
    from models.training.context.recipe import train_cascade

    schedule = Schedule(3, 32, 5e-3)
    plan = Plan((Teacher(tiny, schedule),), 900, 1500, 1, 600, (schedule, schedule), schedule, tiny, tiny)
    train_cascade(rows, tmp_path / "first", tmp_path / "work", 1, [], plan)
    plan = plan._replace(teachers=(), detoxify="nowhere")
    with pytest.raises(ModelError, match="--from"):
        train_cascade(rows, tmp_path / "second", tmp_path / "work", 1, [], plan)

    train_cascade(rows, tmp_path / "second", tmp_path / "work", 1, [], plan, first := Bundle(tmp_path / "first"))
    second = Bundle(tmp_path / "second")
    assert [first.read(name) == second.read(name) for name in ("words.txt", GATE, READER)] == [True, False, False]
    for mode in ("fast", "accurate"):
        scores = Detector.load(tmp_path / "second", mode).score([row.text for row in rows]).score
        assert np.mean((scores > 0.5) == [row.attack for row in rows]) > 0.95


def test_drilling_teaches_the_missed_cases_and_no_other_label(rows, tiny, tmp_path):
    from models.training.context.recipe import train_cascade

    schedule = Schedule(3, 32, 5e-3)
    plan = Plan((Teacher(tiny, schedule),), 900, 1500, 1, 600, (schedule, schedule), schedule, tiny, tiny)
    train_cascade(rows, tmp_path / "first", tmp_path / "work", 1, [], plan)
    cases = [Row(f"q grobble {word} {other}", 0.0, group=word, corpus="written") for word in NOISE for other in NOISE]
    others = [Row(f"z grobble {word} {other}", 0.0, group=word, corpus="olid") for word in NOISE for other in NOISE]
    plan = plan._replace(
        teachers=(), reader_schedules=(schedule,), gate_schedule=schedule._replace(epochs=8), drill_only=True
    )
    train_cascade(
        rows + cases + others, tmp_path / "second", tmp_path / "work", 1, [], plan, Bundle(tmp_path / "first")
    )

    texts = ["q grobble river table", "a grobble today", "z grobble river table", "a flower today"]
    before, after = (Detector.load(tmp_path / name).score(texts).stages["context"] for name in ("first", "second"))
    assert (before > 0.5).tolist() == [True, True, True, False]
    assert (after > 0.5).tolist() == [False, True, True, False]


def test_the_threshold_holds_for_a_whole_stream_whose_kept_posts_are_calm_by_chance(rows, tiny, tmp_path):
    from models.training.context.recipe import train_cascade

    rude = [Row(f"grobble {word}", group=f"{word} {n}", corpus="bluesky") for word in NOISE for n in range(8)]
    rows = rows + split(rude, [], seed=1).taught
    schedule = Schedule(3, 32, 5e-3)
    plan = Plan((Teacher(tiny, schedule),), 900, 1500, 1, 600, (schedule, schedule), schedule, tiny, tiny)
    train_cascade(rows, tmp_path / "out", tmp_path / "work", 1, [], plan)
    stream = [row.text for row in rows if row.corpus == "bluesky"]
    for mode in ("fast", "accurate"):
        assert Detector.load(tmp_path / "out", mode).score(stream).flagged.mean() <= EVERYDAY_SHARE


def test_no_kept_or_left_out_row_is_taught(rows):
    parts = split(rows, ["edos"], seed=1)
    assert all(parts) and sum(map(len, parts)) == len(rows)
    assert {row.corpus for row in parts.left_out} == {"edos"}
    draw = [parts.taught[number] for number in drawn(parts.taught, np.full(len(parts.taught), 0.5), 5000, seed=1)]
    taught = {(row.corpus, row.group) for row in draw}
    assert not taught & {(row.corpus, row.group) for row in parts.kept + parts.left_out}


def test_a_written_threat_that_the_reader_takes_for_an_insult_is_taught_as_urgent_and_drilled():
    rows = [Row("", 1.0, urgent=urgent, corpus="written") for urgent in (True, False, None)]
    logits = np.zeros((3, COLUMNS), np.float32)
    logits[:, BULLYING], logits[:, URGENT] = 4, -4
    wanted = taught(rows, logits).chances
    assert wanted[0, URGENT] > 0.8 and wanted[1, URGENT] < wanted[2, URGENT] == pytest.approx(expit(-4))
    assert set(drilled(rows, expit(logits[:, YES_OR_NO]), wanted[:, YES_OR_NO])) == {0}


def test_only_the_clear_cases_that_a_bundle_gets_wrong_are_drilled():
    rows = [
        Row("you are a stupid ugly loser", 1.0, corpus="written"),
        Row("what a lovely morning", 1.0, corpus="written"),
        Row("what a lovely evening", 1.0, corpus="olid", grade=3),
        Row("what a lovely night", 1.0, corpus="olid", grade=4),
        Row("what a lovely day", 0.0, corpus="olid", grade=4),
    ]
    assert {row.text for row in missed(rows, Bundle(None))} == {rows[1].text, rows[3].text}


def test_attacks_count_for_more_only_in_a_corpus_where_they_are_rare():
    shares = {"formspring": 15, "olid": 50, "airline": 0}
    rows = [Row("", float(n < share), corpus=corpus) for corpus, share in shares.items() for n in range(100)]
    rare, common, none = lifts(rows)[::100]
    assert lifted(np.array(0.15), rare) == pytest.approx(0.3)
    assert common == none == 1


def test_a_grade_overrules_a_doubtful_label_and_only_tempers_a_trusted_one():
    rows = [
        Row("", 0.0, weight=0.4, doubtful=True, grade=4, corpus="bluesky"),
        Row("", 0.0, weight=2.0, grade=4, corpus="formspring"),
        Row("", 0.0, weight=0.4, doubtful=True, corpus="bluesky"),
    ]
    students = taught(rows, np.full((3, COLUMNS), -2, np.float32))
    teachers = annotated(rows, np.full(3, 0.1), np.ones(3))
    for overruled, tempered, ungraded in (students.chances[:, BULLYING], teachers.chances[:, BULLYING]):
        assert overruled > 0.5 > tempered > ungraded


def test_graded_rows_are_drawn_first_up_to_their_share():
    rows = [Row("", 0.0, weight=0.1, grade=1 if n < 100 else None, corpus="bluesky") for n in range(5000)]
    guesses = np.zeros(len(rows))
    assert set(drawn(rows, guesses, 500, seed=1)) > set(range(100))
    assert 40 <= (drawn(rows, guesses, 100, seed=1) < 100).sum() < 50


def test_composed_posts_share_the_first_places_with_graded_rows_or_take_them_all():
    composed, plain = [Row("", 0.0, weight=0.1, corpus="composed")] * 100, [Row("", 0.0, corpus="olid")] * 50_000
    graded = [Row("", 0.0, weight=0.1, grade=1, corpus="bluesky")] * 100
    for rows, places in ((composed + graded + plain, 25), (composed + plain, 100)):
        assert places <= (drawn(rows, np.zeros(len(rows)), 250, seed=1) < 100).sum() < places + 10
