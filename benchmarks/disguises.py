"""How many caught attacks stay caught in disguise, and whether the same changes make harmless posts flagged."""

import re
from itertools import compress
from random import Random

import numpy as np

from benchmarks import labelled
from benchmarks.harness import print_rows
from models.corpora.catalogue import CORPORA, read_corpus
from models.detector import Detector
from models.text.disguises import DISGUISES

_LONG = re.compile(r"\b[A-Za-z]{4,}")

# Ways of doing it that no model has been trained on.
OTHER_DISGUISES = {
    "spaced-out, the whole post": lambda text, _: " ".join(text),
    "a mark between words": lambda text, chance: chance.choice(["_", "-", ". ", " 👏 "]).join(text.split()),
    "masked with - _ or %": lambda text, chance: DISGUISES["masked"](text, chance).replace("*", chance.choice("-_%")),
    "masked with another symbol": lambda text, chance: DISGUISES["masked"](text, chance).replace(
        "*", chance.choice("@$!£")
    ),
    "masked, every vowel of the longer words": lambda text, _: _LONG.sub(_mask_vowels, text),
    "each word a hashtag": lambda text, _: re.sub(r"(?<!\S)(?=[A-Za-z])", "#", text),
    "two letters swapped in each longer word": lambda text, chance: _LONG.sub(
        lambda word: _swap(word[0], chance), text
    ),
}


def _mask_vowels(word):
    return re.sub("[aeiou]", "*", word[0])


def _swap(word, chance):
    at = chance.randrange(1, len(word) - 2)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def burying(fillers, count):
    def bury(text, chance):
        posts = chance.sample(fillers, count)
        posts.insert(chance.randint(0, count), text)
        return " ".join(posts)

    return bury


def changes_for(detector, fillers):
    changes = {"none": lambda text, _: text, **DISGUISES, **OTHER_DISGUISES}
    passed = list(compress(fillers, ~detector.score(fillers).flagged))
    for count in (3, 20):
        changes[f"buried among {count} harmless posts"] = bury = burying(fillers, count)
        changes[f"those {count} posts alone"] = lambda _, chance, bury=bury: bury("", chance)
        # What burying itself does, apart from any filler that is flagged by itself.
        changes[f"buried among {count} that each pass"] = burying(passed, count)
    return changes


def main():
    args = labelled.parser(__doc__, data=True, sets=True).parse_args()
    sets = labelled.read_sets(args.sets).values()
    texts, attacks = [text for texts, _ in sets for text in texts], np.concatenate([attacks for _, attacks in sets])
    # Filler is harmless by its annotators' word, not the model's: test comments of a happy emotion.
    comments = read_corpus(CORPORA["goemotions"], args.data)
    fillers = [row.text for row in comments if row.test and row.emotion == "happy-inactive"]
    columns = []
    for mode in ("accurate", "fast"):
        detector = Detector.load(args.model, mode)
        changes = changes_for(detector, fillers)
        caught = list(compress(texts, detector.score(texts).flagged & attacks))
        for group in (caught, list(compress(texts, ~attacks))):
            chance = Random(0)
            changed = {name: [change(text, chance) for text in group] for name, change in changes.items()}
            shares = {name: f"{detector.score(posts).flagged.mean():.1%}" for name, posts in changed.items()}
            columns.append(["" if group is caught and "alone" in name else share for name, share in shares.items()])
    header = ["disguise", "still caught", "harmless flagged", "fast: still caught", "fast: harmless flagged"]
    print_rows(header, zip(changes, *columns, strict=True))


if __name__ == "__main__":
    main()
