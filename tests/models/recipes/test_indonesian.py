import json
from random import Random

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors.batch import Stamper
from connectors.post import Post
from models.bundle import Bundle
from models.detector import Detector
from models.recipes.indonesian.cleaning import cleaner
from models.recipes.indonesian.corpora import as_written
from models.recipes.indonesian.expansion import ExpandedTerms
from models.recipes.indonesian.shipped import train_indonesian
from models.recipes.indonesian.word2vec import word_vectors
from models.recipes.neural.sequences import FIRST_TERM
from models.recipes.words import tf_idf
from models.routing import SHIPPED_BY_LANGUAGE, Router

ATTACK, FRIENDLY = "dasar goblok lu, otak udang, bego banget", "selamat pagi, semoga harimu menyenangkan"
ENGLISH = "you are a stupid ugly idiot"
WORDS = list("abcdefgh")
words = st.lists(st.sampled_from(WORDS), max_size=4)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(words, st.fixed_dictionaries(dict.fromkeys(WORDS, words)))
def test_expansion_fills_exactly_the_absent_terms_that_have_a_present_neighbour(post, similar):
    expander = ExpandedTerms(tf_idf(str.split), similar).fit([" ".join(WORDS[n:]) for n in range(len(WORDS))])
    weights = dict(zip(WORDS, expander.tf_idf_.transform([" ".join(post)]).toarray()[0], strict=True))
    expected = {word: weights[word] for word in post}
    for absent in set(WORDS) - set(post):
        if present := [word for word in similar[absent] if word in post]:
            expected[absent] = weights[present[0]]
    steps = expander.transform([" ".join(post)])[0]
    assert {WORDS[int(term) - FIRST_TERM]: weight for term, weight in steps if term} == expected


def test_words_that_keep_the_same_company_get_the_nearest_vectors():
    random = Random(1)
    topics = [[f"{topic}-{number}" for number in range(10)] for topic in range(30)]
    words, vectors = word_vectors([*(random.sample(random.choice(topics), 6) for _ in range(6000)), ["rare"]])
    assert sorted(words) == sorted(word for topic in topics for word in topic)
    nearest = (vectors @ vectors.T).argsort(axis=1)[:, -2]
    assert [words[number].split("-")[0] for number in nearest] == [word.split("-")[0] for word in words]


def test_cleaning_normalises_slang_drops_stop_words_and_stems(data):
    pytest.importorskip("Sastrawi")
    assert cleaner(data)("@user_07 GBLK bgt!! 99 yang memalukan 🙂") == ["goblok", "banget", "malu"]


def test_collectors_marks_are_undone():
    assert as_written(r"USER halo\n\xf0\x9f\x98\x84 URL'") == "@user halo 😄 http://link"


def test_shipped_bundle_is_small_marked_non_commercial_and_holds_no_pickle():
    folder = SHIPPED_BY_LANGUAGE["id"]
    manifest = Bundle(folder).manifest
    assert sum(file.stat().st_size for file in folder.iterdir()) < 4_000_000
    assert "non-commercial" in manifest.terms and manifest.terms in (folder / "README.md").read_text()
    assert set(manifest.files) == {"words.txt", "neighbours.npz", "fast.npz"}
    assert manifest.metas["fast"].weights.keys() >= {"bullying", "unhappy-active"}


def test_bundle_can_be_rebuilt(data, tmp_path):
    train_indonesian(data, tmp_path, seed=1)
    assert Detector.load(tmp_path).score(["tolol dungu jelek", "kopi taman cerah"]).flagged.tolist() == [True, False]


@pytest.mark.parametrize("mode", ["fast", "accurate"])
def test_each_post_in_a_mixed_batch_gets_its_own_languages_verdict(mode):
    texts, tags = [ATTACK, ENGLISH, FRIENDLY, "bonjour", ATTACK, ENGLISH], ["id", None, "id-ID", "fr", "in", "en"]
    english, indonesian = (Detector.load(folder, mode) for folder in SHIPPED_BY_LANGUAGE.values())
    expected = [
        (indonesian if row % 2 == 0 else english).score([text], [tag]).verdict(0, "1")
        for row, (text, tag) in enumerate(zip(texts, tags, strict=True))
    ]
    verdicts = Router(None, mode).score(texts, tags)
    assert [verdicts.verdict(row, "1") for row in range(6)] == expected
    assert verdicts[2:4].verdict(0, "1") == expected[2]
    assert list(map(json.loads, verdicts.json_lines(["1"] * 6).splitlines())) == json.loads(
        msgspec.json.encode(expected)
    )
    assert verdicts.flagged.tolist() == [True, True, False, False, True, True]
    assert verdicts.language_supported.tolist() == [True, True, True, False, True, True]


def test_language_setting_stands_for_a_missing_tag_only(upstander):
    done = upstander("score", "-", "--language", "id", "--json", input=f'text,lang\n"{ATTACK}",\n{ENGLISH},en\n')
    verdicts = list(map(json.loads, done.stdout.splitlines()))
    assert [(v["flagged"], v["language"], v["model"][:2]) for v in verdicts] == [(True, "id", "id"), (True, "en", "en")]
    assert "non-commercial" in done.stderr


def test_connector_sends_the_language_setting_with_untagged_posts():
    batch = Stamper("default", language="id").stamp([Post(ATTACK), Post(ENGLISH, language="en")])
    assert [post.language for post in batch.posts] == ["id", "en"]


@pytest.mark.parametrize("language", [None, "id"])
def test_one_model_never_loads_the_indonesian_bundle(language):
    verdicts = Router(None, "fast", language, one_model=True).score([ATTACK], ["id"])
    assert verdicts.verdict(0, "1").model.startswith("en-")
    assert not np.any(verdicts.language_supported)
