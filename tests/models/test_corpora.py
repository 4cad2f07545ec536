import csv

import pytest

from models.corpora import abuse, catalogue, hate, written
from models.corpora.catalogue import read_corpus, training_rows, twin_key
from models.corpora.grades import CHANCES, fingerprint, read_aims, read_grades
from models.corpora.reading import unescape
from models.errors import ModelError


def write_table(path, rows, delimiter=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A data folder that holds two corpora, and a catalogue that knows only those."""
    monkeypatch.setattr(
        catalogue, "CORPORA", {name: catalogue.CORPORA[name] for name in ("kaggle-insults", "dynahate")}
    )
    insults = tmp_path / "abuse/kaggle-insults"
    write_table(insults / "train.csv", [["Insult", "Comment"], [1, '"You\\xa0clown"'], [0, '"Nice kite"']])
    write_table(insults / "test_with_solutions.csv", [["Insult", "Comment"], [1, '"Get lost, fool"']])
    posts = [["@user_07 GET LOST fool!", 0, "train"], ["you clown", 0, "train"], ["Soup again", 0, "dev"]]
    write_table(tmp_path / "abuse/dynahate/dyn21_en.csv", [["text", "label", "split"], *posts])
    return tmp_path


def test_test_splits_and_their_twins_in_other_corpora_are_never_trained_on(data):
    assert [row.text for row in training_rows(data)] == ["You\xa0clown", "Nice kite", "Soup again"]


def test_an_insult_keeps_its_label_when_a_hate_corpus_calls_it_not_hate(data):
    clown, _, soup = training_rows(data)
    assert (clown.attack, clown.doubtful) == (1, False)
    assert (soup.attack, soup.doubtful) == (0, True)


def test_a_grade_reaches_its_post_in_any_spelling_and_leaves_the_label(data, monkeypatch):
    monkeypatch.setattr(catalogue, "read_grades", lambda: {fingerprint(twin_key("NICE kite!")): 3})
    assert [(row.attack, row.grade) for row in training_rows(data)] == [(1, None), (0, 3), (0, None)]


@pytest.mark.parametrize(("grade", "attack"), [(2, 0), (3, 1)])
def test_not_hate_becomes_an_attack_where_a_post_written_to_fool_models_is_graded_as_one(
    data, monkeypatch, grade, attack
):
    monkeypatch.setattr(catalogue, "read_grades", lambda: {fingerprint(twin_key("Soup again")): grade})
    soup = training_rows(data)[-1]
    assert (soup.attack, soup.hate) == (attack, False)


def test_the_shipped_grades_hold_fingerprints_and_no_text():
    grades = read_grades()
    assert {len(bytes.fromhex(mark)) for mark in grades} == {len(fingerprint("")) // 2}
    assert set(grades.values()) == set(range(len(CHANCES)))


def test_an_aim_reaches_its_post_and_the_shipped_ones_hold_no_text(data, monkeypatch):
    aims = read_aims()
    assert {len(bytes.fromhex(mark)) for mark in aims} == {len(fingerprint("")) // 2}
    assert set(aims.values()) == {True, False}
    monkeypatch.setattr(catalogue, "read_aims", lambda: {fingerprint(twin_key("you clown")): True})
    assert [row.public for row in training_rows(data)] == [True, None, None]


def test_exclude_drops_the_twins_of_a_file_or_of_a_folder(data):
    write_table(data / "mine/posts.csv", [["text"], ["nice &amp; kite https://example.org/1"]])
    for path in (data / "mine", data / "mine/posts.csv"):
        assert "Nice kite" not in [row.text for row in training_rows(data, [path])]


def test_exclude_refuses_a_missing_file_or_one_with_no_text(data):
    write_table(data / "numbers.csv", [["id"], [1]])
    with pytest.raises(ModelError, match="no column named text"):
        training_rows(data, [data / "numbers.csv"])
    with pytest.raises(ModelError, match="no CSV file"):
        training_rows(data, [data / "absent"])


def test_a_missing_or_broken_corpus_is_named_with_its_place(tmp_path):
    corpus = hate.CORPORA[0]
    with pytest.raises(ModelError, match=r"dynahate .* is missing; put it at .*dyn21_en.csv"):
        read_corpus(corpus, tmp_path)
    write_table(tmp_path / corpus.path, [["other"], ["columns"]])
    with pytest.raises(ModelError, match=r"dynahate .* cannot be read"):
        read_corpus(corpus, tmp_path)


def test_formspring_holds_out_whole_users_and_the_questions_put_to_them(tmp_path):
    users = [f"user_{number:02}" for number in range(12)]
    header = ["userid", "ques", "ans", *(f"{name}{n}" for n in "123" for name in ("ans", "severity"))]
    votes = ["Yes", 9, "Yes", 8, "No", "None"]
    posts = [[user, question, "", *votes] for user in users for question in (f"to {user}", "to all")]
    write_table(tmp_path / "posts.csv", [header, *posts], "\t")
    rows = list(abuse.formspring(tmp_path / "posts.csv"))
    trained = [row for row in rows if not row.test]
    assert 0 < len(trained) < len(users)
    assert all(row.text == f"to {row.group}" and row.severity == "high" for row in trained)


def test_escapes_and_entities_are_undone():
    assert unescape(r"a&amp;#039;b\u2019<br>c\ud83d\ude00") == "a'b’ c😀"


def test_emoji_tell_twins_apart():
    assert twin_key("you 🥰") != twin_key("you 🤮")


def test_no_composed_post_comes_twice_or_under_both_labels(tmp_path):
    rows = list(written.composed(tmp_path))
    assert len({twin_key(row.text) for row in rows}) == len(rows)
    assert {(row.attack, row.urgent) for row in rows} == {(0, False), (1, False), (1, True)}


def test_held_out_composed_posts_are_never_trained_on(monkeypatch, tmp_path):
    monkeypatch.setattr(catalogue, "CORPORA", {"composed": catalogue.CORPORA["composed"]})
    held_out = set((written.CASES / "composed/held-out.txt").read_text(encoding="utf-8").splitlines())
    posts = {row.text for row in written.composed(tmp_path)}
    assert posts > {row.text for row in catalogue.training_rows(tmp_path)} == posts - held_out


def test_written_cases_are_fully_expanded_and_the_same_every_time(tmp_path):
    rows = list(written.written(tmp_path))
    assert rows == list(written.written(tmp_path))
    assert not [row.text for row in rows if set(row.text) & set("{}|()")]
    assert all(row.attack for row in rows if row.urgent)
    harmless = {twin_key(row.text) for row in rows if not row.attack}
    assert not [row.text for row in rows if row.attack and twin_key(row.text) in harmless]
