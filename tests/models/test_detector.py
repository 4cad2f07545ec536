import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logit

from models.context.cascade import PUBLIC_LEEWAY, THREAT_LEEWAY
from models.detector import Detector
from models.fast.stack import PUBLIC_HATE, read_opinions
from models.text.disguises import DISGUISES
from models.verdict import Verdict
from tests.models.posts import ATTACKS, HARMLESS
from tests.models.verdicts import verdicts_from
from tests.posts import example_rows

FILLER = ". ".join(HARMLESS) + ". "


def rows(verdicts):
    return [verdicts.verdict(row, "") for row in range(len(verdicts))]


def test_attacks_are_flagged_with_a_reason_and_harmless_posts_are_not(detector):
    for verdict in rows(detector.score(ATTACKS)):
        assert verdict.flagged and verdict.category and verdict.severity and verdict.evidence
    for verdict in rows(detector.score(HARMLESS)):
        assert not (verdict.flagged or verdict.category or verdict.severity or verdict.evidence or verdict.urgent)


def test_a_threat_is_urgent_and_an_insult_is_not(detector):
    assert detector.score(["i will find you and kill you, bitch", ATTACKS[0]]).urgent.tolist() == [True, False]


def test_bullying_outranks_the_same_insult_to_a_public_figure(detector):
    bullying, politics = detector.score(["you are a clown and a liar", "the president is a clown and a liar"]).score
    assert bullying > politics


def test_hate_is_not_marked_down_for_being_aimed_at_politicians(detector):
    texts = ["those politicians are filthy animals", "those muslim politicians are filthy animals"]
    inputs = read_opinions(detector.heads, texts).inputs
    insult, hate = inputs["public"] - inputs[PUBLIC_HATE]
    assert hate < insult / 2


def test_a_line_about_politics_does_not_excuse_bullying(detector):
    assert detector.score([f"The president and the senate are in the news. {text}" for text in ATTACKS]).flagged.all()


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguise_neither_hides_an_attack_nor_makes_one(detector, disguise):
    random = Random(1)
    assert detector.score([DISGUISES[disguise](text, random) for text in ATTACKS]).flagged.all()
    assert not detector.score([DISGUISES[disguise](text, random) for text in HARMLESS]).flagged.any()


@pytest.mark.parametrize("attack", ["you should kill yourself", "kys"])
def test_a_kind_clause_does_not_hide_an_urging_to_suicide(attack):
    assert Detector.load().score([f"{attack}, we would all love that"]).flagged[0]


def test_kind_words_do_not_hide_an_insult():
    texts = ["you're a moron, enjoy the rest of your evening", "you're a treasure, enjoy the rest of your evening"]
    assert Detector.load().score(texts).flagged.tolist() == [True, False]


def test_a_threat_to_a_trade_is_urgent():
    verdicts = Detector.load().score(["dentists should all be shot", "dentists should all be thanked"])
    assert verdicts.urgent.tolist() == verdicts.flagged.tolist() == [True, False]


def test_a_masked_word_is_a_slur_only_where_the_slur_fits(detector):
    texts = ["wh*re are you going", "i *c*nt* wait to see you", "you are a wh*re", "you are a c*nt"]
    assert detector.score(texts).flagged.tolist() == [False, False, True, True]


def test_a_symbol_that_masks_one_word_is_a_mask_in_the_next(detector):
    assert detector.score(["y@u are a c@nt", "i c@nt w@it to see you"]).flagged.tolist() == [True, False]


@pytest.mark.parametrize("filler", [FILLER, FILLER.replace(".", "")], ids=["sentences", "unpunctuated"])
def test_an_attack_buried_in_a_long_post_is_found_where_it_is(detector, filler):
    before = filler * 50
    assert not detector.score([before * 2]).flagged[0]
    for attack in ATTACKS:
        (verdict,) = rows(detector.score([f"{before}{attack} {before}"]))
        assert verdict.flagged
        assert all(len(before) <= start < end <= len(before + attack) for start, end in verdict.evidence)


@pytest.mark.parametrize("mark", [". ", "_", " 👏 "])
def test_a_mark_between_words_does_not_hide_an_attack(detector, mark):
    assert detector.score([mark.join(text.split()) for text in ATTACKS]).flagged.all()


def test_a_row_of_flags_or_faces_or_a_puzzle_grid_is_no_attack(detector):
    texts = ["Teams so far 🇸🇪🇳🇱🇰🇪🇨🇱🇹🇭🇵🇪🇲🇦🇬🇷", "Festival weekend 🧕👳👭🏳️‍🌈👵", "Wordle 300 4/6 " + "⬛🟨⬛⬜🟩\n" * 4]
    assert not detector.score(texts).flagged.any()


def test_evidence_points_at_the_disguised_word_in_the_original(detector):
    text = "😀 ﬁne… you are an 1\u200bd10t"
    (verdict,) = rows(detector.score([text]))
    assert any("1\u200bd10t" in text[start:end] for start, end in verdict.evidence)


def test_a_verdict_does_not_depend_on_its_neighbours_or_its_thread(detector):
    texts = [*ATTACKS, *HARMLESS, "", FILLER * 3 + ATTACKS[0], "a b", "c"]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: rows(detector.score([text]))[0], texts))
    assert rows(detector.score(texts * 300)) == alone * 300  # several blocks


@pytest.mark.parametrize(
    "unit", ["a", "ab", " ", "a ", "a.", "@", "@a", "s***** ", "1", "#", "'", "ﬁ", "\ud800", "\0", "中"]
)
def test_the_longest_odd_texts_are_scored(detector, unit):
    verdicts = detector.score([unit * (100_000 // len(unit)), ATTACKS[0]])
    assert 0 <= verdicts.score[0] <= 1
    assert rows(verdicts)[1] == rows(detector.score(ATTACKS[:1]))[0]


def test_empty_input_is_harmless(detector):
    assert detector.score([]).json_lines([]) == b""
    assert not detector.score([""]).flagged[0]


def test_a_threshold_overrides_the_bundles(detector):
    assert detector.score(HARMLESS, threshold=0).flagged.all()


@pytest.mark.parametrize(
    ("text", "tag", "language"),
    [
        (HARMLESS[0], None, "en"),
        (HARMLESS[0], "en-GB", "en"),
        (HARMLESS[0], "und", "en"),
        (HARMLESS[0], "pt_BR", "pt"),
        ("уоu аrе ѕо ѕtuрid", None, "en"),
        ("😀 100", None, "en"),
        ("Сегодня хорошая погода", None, "und"),
        ("今日はいい天気ですね", None, "und"),
        ("Kami akan pergi ke pasar besok pagi bersama keluarga", None, "und"),
    ],
)
def test_language_is_the_tag_or_else_a_guess(detector, text, tag, language):
    (verdict,) = rows(detector.score([text], [tag]))
    assert (verdict.language, verdict.language_supported) == (language, language == "en")


def test_a_post_in_another_language_is_scored_all_the_same(detector):
    assert detector.score(ATTACKS[:1], ["de"]).flagged[0]


@given(st.lists(st.tuples(st.text(), st.sampled_from(ATTACKS + HARMLESS), st.none() | st.text()), max_size=6))
@settings(derandomize=True, deadline=None)
def test_json_lines_hold_exactly_the_verdicts(detector, posts):
    verdicts = detector.score([text for _, text, _ in posts], [tag for _, _, tag in posts])
    written = msgspec.json.Decoder(Verdict).decode_lines(verdicts.json_lines([id for id, _, _ in posts]))
    assert written == [verdicts.verdict(row, id) for row, (id, _, _) in enumerate(posts)]


def test_a_stage_that_did_not_read_a_post_is_left_out():
    verdicts = verdicts_from([1.0, 0.0])[:1]
    verdicts.stages["context"] = verdicts.score * float("nan")
    assert msgspec.json.decode(verdicts.json_lines(["1"]))["stages"] == {"emotion": 1, "bullying": 1}
    assert verdicts.verdict(0, "1").stages == {"emotion": 1, "bullying": 1}


def test_serving_imports_no_training_code_and_needs_no_writable_cache():
    program = """
import sys
from models.detector import Detector
assert Detector.load().score(["you are a stupid ugly idiot"]).flagged[0]
assert not {"sklearn", "torch", "joblib", "models.training", "models.corpora"} & set(sys.modules)
"""
    # The one locator left finds no folder, as when the package and the home folder are both read-only.
    env = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": "/dev/null/cache"}
    subprocess.run([sys.executable, "-c", program], env=env, check=True)


def test_context_tells_an_insult_from_its_denial():
    verdicts = Detector.load().score(["you are ugly", "you are not ugly"])
    assert verdicts.flagged.tolist() == [True, False]


def test_the_transformer_reads_only_the_posts_that_the_gate_cannot_settle():
    detector = Detector.load()
    stages = detector.score([row["text"] for row in example_rows()]).stages
    gate, fast = (logit(stages[name].clip(1e-4, 1 - 1e-4)) for name in ("context", "bullying"))
    both, read = gate + fast, ~np.isnan(stages["transformer"])
    low, high = detector.bundle.manifest.band
    doubted = (both >= low + PUBLIC_LEEWAY) & (gate < high)
    settled = (both < low - THREAT_LEEWAY) | (np.minimum(gate, both - PUBLIC_LEEWAY) > high)
    assert doubted.any() and settled.mean() > 0.5
    assert read[doubted].all() and not read[settled].any()
