"""upstander reproduce: reruns the five papers' experiments into one table."""

import argparse
from typing import TYPE_CHECKING

from upstander import settings
from upstander.recipes.papers import add_options, options_in
from upstander.terminal import print_json, print_table

if TYPE_CHECKING:
    from models.recipes.reproduction.table import Line

GROUPS = ("emotion", "trees", "bilstm", "coyote", "indonesian", "best")
COLUMNS = ("system", "task", "paper", "ours", "twin-free", "spread", "seeds", "F1", "train s", "posts/s", "shipped")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.setting(parser, "--data", "the folder of corpora", type=settings.folder, required=True, metavar="DIR")
    settings.setting(
        parser, "--only", f"some of {', '.join(GROUPS)}, with commas between", type=_groups, metavar="GROUPS"
    )
    settings.setting(
        parser, "--seeds", "seeds for every row, in place of its own number", type=settings.count, metavar="N"
    )
    add_options(parser, ("trees", "folds", "epochs", "features", "coyote_trials", "salp_trials"))
    settings.setting(parser, "--jobs", "fits to run at once", 2, type=settings.count, metavar="N")
    settings.add_home(parser)
    settings.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from models.recipes.reproduction.experiments import EXPERIMENTS
    from models.recipes.reproduction.table import reproduce

    chosen = [experiment for experiment in EXPERIMENTS if experiment.group in (args.only or GROUPS)]
    lines = reproduce(chosen, options_in(args), args.seeds, args.home / "reproduce.jsonl", args.jobs)
    if args.json:
        print_json(lines)
    else:
        print_table(COLUMNS, map(cells, lines))


def cells(line: Line) -> list[str]:
    def figure(value: float | None) -> str:
        return "" if value is None else f"{value:.1f}"

    return [
        line.system,
        line.task,
        "" if line.paper is None else f"{line.paper:g}",
        *map(figure, (line.ours, line.twin_free, line.spread)),
        str(line.seeds),
        *map(figure, (line.f1, line.training_seconds)),
        f"{line.posts_per_second:,}",
        figure(line.shipped_design),
    ]


def _groups(text: str) -> list[str]:
    if unknown := set(groups := text.split(",")) - set(GROUPS):
        raise argparse.ArgumentTypeError(f"{min(unknown)!r} is not one of {', '.join(GROUPS)}")
    return groups
