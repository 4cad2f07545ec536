"""upstander train indonesian"""

import argparse
from typing import TYPE_CHECKING

from upstander import settings

if TYPE_CHECKING:
    from models.bundle import Manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    settings.setting(parser, "--data", "the folder of corpora", type=settings.folder, required=True, metavar="DIR")


def train(args: argparse.Namespace) -> Manifest:
    from models.recipes.indonesian.shipped import train_indonesian

    return train_indonesian(args.data, args.out, args.seed)
