"""upstander train fast"""

import argparse
from typing import TYPE_CHECKING

from upstander import settings
from upstander.recipes import corpora

if TYPE_CHECKING:
    from models.bundle import Manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpora.add_arguments(parser)
    settings.setting(parser, "--jobs", "folds to fit at once", 2, type=settings.count, metavar="N")


def train(args: argparse.Namespace) -> Manifest:
    from models.training.fast import train_fast

    return train_fast(corpora.rows(args), args.out, args.seed, args.jobs)
