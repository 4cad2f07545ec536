"""Emotion words for each quarter of Russell's circumplex, and antonyms. Both stand in for LIWC."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings
from zipfile import BadZipFile

from models.recipes.downloads import WORDNET

SEEDS = {
    "happy-active": "happy happiness joy excited delighted elated thrilled cheerful glad ecstatic amused hilarious fun"
    " smile laughter amazing proud",
    "happy-inactive": "calm relaxed relax serene peaceful peace content satisfied relieved tranquil grateful thankful"
    " blessed cozy comfortable",
    "unhappy-active": "angry anger annoyed furious fuming rage outrage irritated frustrated offended afraid fear scared"
    " nervous anxious anxiety panic tense stressed hate disgusted",
    "unhappy-inactive": "sad sadness depressed depression unhappy gloomy miserable lonely hopeless disappointed sorrow"
    " grief bored tired sleepy",
}


class Lexicon(NamedTuple):
    quarters: dict[str, str]  # by word
    antonyms: dict[str, str]


def expand_seeds(wordnet: Any) -> dict[str, str]:
    """The seeds, and the synonyms of their commonest sense. A synonym that two quarters claim is left out."""
    seeds = {seed: quarter for quarter, words in SEEDS.items() for seed in words.split()}
    claims = defaultdict(set)
    for seed, quarter in seeds.items():
        for sense in (wordnet.synsets(seed, wordnet.ADJ) or wordnet.synsets(seed))[:1]:
            for synset in (sense, *sense.similar_tos()):
                for word in filter(str.isalpha, synset.lemma_names()):
                    claims[word.lower()].add(quarter)
    return {word: quarters.pop() for word, quarters in claims.items() if len(quarters) == 1} | seeds


def antonyms(wordnet: Any) -> dict[str, str]:
    found = {}
    for part in (wordnet.VERB, wordnet.ADJ):
        for word in filter(str.isalpha, wordnet.all_lemma_names(part)):
            if opposites := [opposite for lemma in wordnet.lemmas(word, part)[:1] for opposite in lemma.antonyms()]:
                found[word] = opposites[0].name().lower()
    return found


def _read(path: Path) -> Iterator[Lexicon]:
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    nltk.data.path.insert(0, str(path.parents[1]))
    try:
        with catch_warnings(action="ignore"):  # that WordNet's other languages are not installed
            wordnet = WordNetCorpusReader(nltk.data.find("corpora/wordnet.zip/wordnet/"), None)
        yield Lexicon(expand_seeds(wordnet), antonyms(wordnet))
    except BadZipFile as error:
        raise ValueError(error) from error
    finally:
        nltk.data.path.pop(0)


@cache
def read_lexicon(data: Path | None) -> Lexicon:
    return WORDNET.read(data, _read)[0]
