import csv
import json
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from models.evaluation.confusion import Confusion
from models.evaluation.ranking import Ranking
from tests.models.posts import ATTACKS, HARMLESS

MARKUP = '<script>alert(1)</script><img src="x"> you stupid ugly idiot'
LABELS = "--bullying-labels", "insult,<i>odd</i>"


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


@pytest.fixture
def labelled(tmp_path):
    """Four attacks caught, one missed, three false alarms, five harmless posts passed, and one with no label."""
    return write(
        tmp_path / "<b>posts.csv",
        [
            *((text, "insult") for text in ATTACKS[:4]),
            (HARMLESS[0], "<i>odd</i>"),
            *((text, "not_bullying") for text in [*ATTACKS[4:], MARKUP, *HARMLESS[1:]]),
            ("no label here", ""),
        ],
    )


@given(st.lists(st.tuples(st.integers(0, 20), st.booleans()), max_size=30))
@settings(derandomize=True, deadline=None, max_examples=30)
def test_figures_agree_with_scikit_learn(posts):
    steps, labels = map(np.array, zip(*posts, (3, True), (20, False), strict=True))
    scores, ranking = steps / 20, Ranking()
    ranking.add(scores[:5], labels[:5])
    ranking.add(scores[5:], labels[5:])
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert metrics.auc(*zip(*ranking.roc(), strict=True)) == pytest.approx(ranking.auc)
    counts, flagged = ranking.at(0.35), scores >= 0.35
    assert (counts.precision, counts.recall, counts.f1) == pytest.approx(
        metrics.precision_recall_fscore_support(labels, flagged, average="binary")[:3]
    )
    assert counts.accuracy == pytest.approx(metrics.accuracy_score(labels, flagged))


def test_calibration_compares_mean_scores_with_labels():
    ranking = Ranking()
    ranking.add(np.array([0.0, 0.08, 0.9, 1.0]), np.array([False, False, False, True]))
    assert ranking.calibration() == [(0.04, 0), (0.95, 0.5)]


def test_a_ratio_of_nothing_is_none():
    assert set(Confusion(0, 0, 0, 0).figures().values()) == {None, 0}


def test_evaluate_prints_every_figure(upstander, labelled):
    (found,) = upstander.json("evaluate", labelled, *LABELS)
    expected = {"posts": 13, "true_positives": 4, "false_negatives": 1, "false_positives": 3, "true_negatives": 5}
    expected |= {"accuracy": 9 / 13, "precision": 4 / 7, "recall": 0.8, "specificity": 5 / 8, "g_mean": 0.5**0.5}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["classes"]["not_bullying"] == {"posts": 8, "flagged": 3}

    done = upstander("evaluate", labelled, *LABELS)
    assert all(word in done.stdout for word in ("AUC", "G-mean", "0.707", "labelled harmless", "not_bullying"))
    assert "1 posts that have no label" in done.stderr


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_two_bundles_are_compared_in_a_page_that_loads_nothing_and_keeps_posts_text(upstander, labelled, bundle_copy):
    manifest = json.loads((bundle_copy / "manifest.json").read_text())
    manifest |= {"name": "en-eager", "thresholds": {"fast": 0, "accurate": 0}}
    (bundle_copy / "manifest.json").write_text(json.dumps(manifest))
    report = labelled.with_name("report.html")
    first, second = upstander.json("evaluate", labelled, *LABELS, "--compare", bundle_copy, "--report", report)
    assert (second["model"], second["recall"], second["mended"], second["broken"]) == ("en-eager", 1, 1, 5)

    page = Page(report)
    assert all(text in page.text for text in (MARKUP, "<i>odd</i>", "<b>posts.csv", first["model"], "en-eager"))
    assert (page.tags.count("svg"), page.tags.count("polyline")) == (3, 6)
    assert not {"script", "img", "i", "b", "link"} & set(page.tags)
    assert not {"src", "href"} & page.attributes


def test_a_file_of_one_label_has_no_auc_and_still_a_report(upstander, tmp_path):
    file = write(tmp_path / "calm.csv", [(text, 0) for text in HARMLESS])
    (found,) = upstander.json("evaluate", file, "--report", tmp_path / "report.html")
    assert (found["auc"], found["recall"], found["specificity"]) == (None, None, 1)
    assert "need posts of both labels" in Page(tmp_path / "report.html").text


def test_a_file_with_no_labels_is_refused(upstander):
    done = upstander("evaluate", "-", input='{"text": "hello"}\n', check=False)
    assert done.returncode and "--label-column" in done.stderr and not done.stdout


def test_a_report_never_overwrites_its_input(upstander, labelled):
    before = labelled.read_text()
    assert "would overwrite" in upstander("evaluate", labelled, "--report", labelled, check=False).stderr
    assert labelled.read_text() == before
