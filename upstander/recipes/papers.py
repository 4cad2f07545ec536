"""upstander train RECIPE, for the five papers' systems."""

import argparse
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from models.recipes import options as choices
from models.recipes.catalogue import RECIPES, check_extras
from models.recipes.options import ATTACK, HARMLESS, Options
from upstander import inputs, settings
from upstander.errors import UsageError

if TYPE_CHECKING:
    from models.bundle import Manifest

log = logging.getLogger(__name__)


def _between(least: int, most: int) -> dict[str, Any]:
    def check(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not a whole number from {least} to {most}")
        return int(text)

    return {"type": check, "metavar": "N"}


_OPTIONS = {
    "classifier": ("the bullying model", settings.one_of(*choices.CLASSIFIERS)),
    "ngrams": ("the lengths of the n-grams", settings.one_of(*choices.NGRAMS)),
    "trees": ("trees in a forest, and rounds of boosting", _between(1, 10_000)),
    "folds": ("folds for stacking and for searches", _between(2, 10)),
    "epochs": ("passes over the posts, in place of the recipe's own number", _between(1, 1000)),
    "selector": ("what chooses the words", settings.one_of(*choices.SELECTORS)),
    "features": ("about how many words to keep", _between(10, 20_000)),
    "coyote_trials": ("sets of words that the coyotes try", _between(1, 10_000_000)),
    "salp_trials": ("settings that the salps try; 0 is no search", _between(0, 100_000)),
    "word2vec": ("the text that Word2Vec learns from", settings.one_of(*choices.WORD2VEC)),
    "neighbours": ("similar words that can fill a term; 0 is no expansion", _between(0, choices.MOST_NEIGHBOURS)),
}


def add_options(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    for name in names:
        help, check = _OPTIONS[name]
        settings.setting(parser, f"--{name.replace('_', '-')}", help, getattr(Options(), name), **check)


def options_in(args: argparse.Namespace) -> Options:
    return Options(**{name: getattr(args, name) for name in Options._fields if name in args})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recipe = RECIPES[parser.get_default("recipe")]
    parser.add_argument("file", nargs="?", metavar="FILE", help="your labelled posts, in place of the paper's corpus")
    settings.setting(parser, "--data", "the folder of corpora", type=settings.folder, metavar="DIR")
    settings.setting(
        parser, "--corpus", "which of the paper's tasks", recipe.corpora[0], **settings.one_of(*recipe.corpora)
    )
    settings.switch(parser, "--stack", "serve it as one more base model under the meta-model, not alone")
    add_options(parser, recipe.options)
    inputs.add_arguments(parser)


def train(args: argparse.Namespace) -> Manifest:
    check_extras(args.recipe)
    from models.bundle import Source
    from models.recipes.bundling import own_posts, train_recipe
    from models.recipes.corpora import read_labelled

    if not args.file:
        posts, source = read_labelled(args.corpus, args.data)
    elif "corpus" in args.flags_given:
        raise UsageError("Give either FILE or --corpus, not both.")
    else:
        posts = own_posts(_labelled(args))
        source = Source(Path(args.file).name, "your own file", "yours", len(posts.texts))
    return train_recipe(args.recipe, posts, source, options_in(args), args.stack, args.out)


def _labelled(args: argparse.Namespace) -> list[tuple[str, str]]:
    """Each labelled text with its class: harmless, or else the label as written."""
    pairs, from_x = [], 0
    with inputs.open_file(args.file, args) as file:
        for posts in file:
            for post, name in zip(posts, file.classes or [None] * len(posts), strict=True):
                if post.via == "x-api":
                    from_x += 1
                elif post.label is not None:
                    pairs.append((post.text, (name or ATTACK) if post.label else HARMLESS))
    if from_x:
        log.warning("Left out %s posts from the X API, whose terms forbid training on them.", f"{from_x:,}")
    return pairs
