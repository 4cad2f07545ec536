"""upstander train: builds a model bundle by a recipe."""

import argparse
from importlib import import_module
from types import ModuleType

from models.recipes.catalogue import RECIPES as PAPERS
from upstander import settings
from upstander.terminal import print_json, print_table

# Each is a module of upstander.recipes, with `add_arguments(parser)` and `train(args) -> Manifest`.
RECIPES = {
    "default": "rebuild the shipped English bundle from the public corpora",
    "fast": "the fast stack alone, in minutes and with no torch",
    "feedback": "refit the meta-models and thresholds to moderators' decisions",
    "indonesian": "rebuild the shipped Indonesian bundle",
    **{name: recipe.summary for name, recipe in PAPERS.items()},  # these share one module
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # argparse's own list would break the line after the longest name.
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "recipes:\n" + "\n".join(f"  {name:18}{summary}" for name, summary in RECIPES.items())
    recipes = parser.add_subparsers(dest="recipe", metavar="RECIPE", help="one of those below", required=True)
    for name, summary in RECIPES.items():
        recipe = recipes.add_parser(name, description=summary, allow_abbrev=False)
        recipe.set_defaults(recipe=name)
        _recipe(name).add_arguments(recipe)
        settings.setting(
            recipe, "--out", "where to write the bundle", type=settings.folder, required=True, metavar="DIR"
        )
        settings.setting(recipe, "--seed", "the same seed and data give the same bundle", 1, type=_seed, metavar="N")
        settings.add_json(recipe)


def run(args: argparse.Namespace) -> None:
    from models.training.writing import check_folder

    check_folder(args.out)
    manifest = _recipe(args.recipe).train(args)
    if args.json:
        print_json(
            [
                {
                    "model": manifest.name,
                    "out": str(args.out),
                    "thresholds": manifest.thresholds,
                    "metrics": manifest.metrics,
                }
            ]
        )
        return
    print_table(["measure", "value"], [[name, f"{value:.3f}"] for name, value in manifest.metrics.items()])
    print(f"\nWrote {manifest.name}. Serve it with --model {args.out}")


def _recipe(name: str) -> ModuleType:
    return import_module(f"upstander.recipes.{'papers' if name in PAPERS else name}")


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 0 to {2**32 - 1}")
    return int(text)
