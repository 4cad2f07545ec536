import pytest

from models.recipes.emotion.hashtags import EmotionFeatures, label_by_hashtag
from models.recipes.emotion.lexicon import read_lexicon
from models.recipes.emotion.stacking import Stems, emotion_stacking


@pytest.fixture
def lexicon(data):
    return read_lexicon(data)


def test_closing_hashtag_labels_a_tweet_and_is_stripped(lexicon):
    tweets = ["bus is late #Angry #monday http://example.test", "tea outside :) #calm"]
    labels = [("bus is late", "unhappy-active"), ("tea outside :)", "happy-inactive")]
    assert list(label_by_hashtag(tweets, lexicon)) == labels


def test_wordnet_synonym_of_a_seed_labels_too(lexicon):
    assert list(label_by_hashtag(["late again #irate"], lexicon)) == [("late again", "unhappy-active")]


@pytest.mark.parametrize(
    "tweet",
    [
        "RT @user_07 late again #angry",
        "last exam #depressed #excited",
        "so #sad today #happy",
        "great :( #happy",
        "#happy is a word",
        "#happy",
        "late again #monday",
    ],
)
def test_retweets_conflicts_and_untagged_tweets_are_dropped(lexicon, tweet):
    assert list(label_by_hashtag([tweet], lexicon)) == []


def test_features_hold_unigrams_emoticons_and_antonyms_of_negated_words(lexicon):
    assert EmotionFeatures(lexicon)("@user_07 not HAPPY, didn’t eat :(") == [
        *("userid", "unhappy", "word:unhappy-inactive", ","),
        *("not:eat", "emoticon:unhappy-inactive"),
    ]


def test_cleaning_drops_stop_words_and_odd_lengths_then_stems():
    assert Stems(frozenset({"you", "are"}))(f"You are SO annoying, losers! {'a' * 26}") == ["annoy", "loser"]


def test_stack_reads_the_unhappy_active_signal(budget):
    signal, _ = emotion_stacking(budget).classifier.views[1]
    angry, sad = signal.transform(["idiot", "funeral"])[:, 0]
    assert angry > 0 > sad
